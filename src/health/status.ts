import { lock } from '../archive/lock.js';
import { Observations } from '../archive/observations.js';
import { Snapshot } from '../archive/snapshot.js';
import { DAY } from '../system/duration.js';
import { BusyError } from '../system/errors.js';
import type { Round } from '../model/facts.js';
import type { Outcome } from '../model/outcome.js';
import { counted } from '../system/printable.js';
import { nextDue } from '../workspace/due.js';
import { readTopic } from '../workspace/topic-file.js';
import { requireSameQuery, type Topic } from '../workspace/topic.js';
import { archiveFolder, type Workspace } from '../workspace/workspace.js';
import { openTopicState, type TopicState } from '../schedule/state-files.js';
import { nextTryAt, retryAt } from '../schedule/due-work.js';
import { explain } from '../system/secrets.js';

export type Health =
  'ok' | 'new' | 'due' | 'running' | 'interrupted' | 'overdue' | 'unfinished' | 'failing' | 'invalid';

/** Times are in ISO 8601, in UTC. */
export interface RoundStatus {
  readonly label: string;
  readonly date: string;
  readonly origin: Round['origin'];
  readonly outcomes: Readonly<Record<Outcome, number>>;
  /** The sources that were not searched to their end. */
  readonly unfinished: readonly string[];
}

export interface TopicStatus {
  readonly topic: string;
  readonly health: Health;
  /** What needs attention, in sentences for people. */
  readonly notes: readonly string[];
  readonly query: string | null;
  readonly schedule: string | null;
  readonly timeZone: string;
  readonly roundCount: number;
  readonly lastRound: RoundStatus | null;
  readonly openRound: string | null;
  readonly nextDue: string | null;
  readonly secondAttempt: string | null;
  readonly alertsWaiting: number;
  /** Every closed round, where they were asked for. */
  readonly rounds?: readonly RoundStatus[];
}

const iso = (time: number | undefined): string | null => (time === undefined ? null : new Date(time).toISOString());

function isBeingWritten(folder: string): boolean {
  try {
    lock(folder)();
    return false;
  } catch (error) {
    return error instanceof BusyError;
  }
}

type Verdict = readonly [Health, ...string[]];

function healthOf(topic: Topic, snapshot: Snapshot, { failure }: TopicState, now: number): Verdict {
  const { rounds, openRound } = snapshot;
  const [due = Infinity, last, run] = [nextDue(topic, rounds, now), rounds.at(-1), `"topictrail run ${topic.name}"`];
  if (openRound && isBeingWritten(snapshot.dir)) return ['running'];
  // A failure with no work left to do has been mended since.
  if (failure && (openRound || due <= now || (failure.tries > 0 && retryAt(last, now) !== undefined))) {
    const pause = nextTryAt(failure) > now ? [`The scheduler waits longer after each failure; ${run} tries now.`] : [];
    return ['failing', failure.message, ...pause];
  }
  if (openRound) {
    const who = topic.schedule === undefined ? `With no schedule, only ${run}` : `"topictrail run --due" or ${run}`;
    return ['interrupted', `Round ${openRound.label} is open. ${who} resumes it.`];
  }
  if (now - due > DAY) return ['overdue', 'A round is overdue. "topictrail doctor" tests whether a scheduler calls.'];
  const cut = last?.origin === 'collected' ? last.searches.filter(({ finished }) => !finished) : [];
  if (cut.length === 0) return [!last ? 'new' : due <= now ? 'due' : 'ok'];
  return ['unfinished', ...cut.map(({ source, problem = '' }) => `${source} was not searched to its end. ${problem}`)];
}

function remindersOf({ outbox, tested }: TopicState, due: number | undefined): string[] {
  const problems = new Set(outbox.flatMap(({ problem }) => problem ?? []));
  const waiting = [...problems].map(
    (problem) => `${counted(outbox.length, 'alert')} could not be sent yet. ${problem}`,
  );
  const found = tested && tested.due === due ? tested.problems : [];
  return [...waiting, ...found.map((problem) => `The test ahead of the next round found: ${problem}`)];
}

function read(workspace: Workspace, topic: Topic, snapshot: Snapshot, everyRound: boolean): TopicStatus {
  const { rounds, openRound } = snapshot;
  const [now, state] = [workspace.clock.now(), openTopicState(workspace, topic.name).db.data];
  const observations = new Observations(snapshot.db);
  const shown = (everyRound ? rounds : rounds.slice(-1)).map(({ id, label, date, origin, searches }) => ({
    label,
    date: new Date(date).toISOString(),
    origin,
    outcomes: observations.count(id),
    unfinished: searches.flatMap(({ source, finished }) => (finished ? [] : source)),
  }));
  let verdict = healthOf(topic, snapshot, state, now);
  try {
    requireSameQuery(topic, rounds);
  } catch (error) {
    verdict = ['invalid', explain(error, workspace.env)];
  }
  const [health, ...notes] = verdict;
  const due = nextDue(topic, rounds, now);
  const retry = openRound ? undefined : retryAt(rounds.at(-1), now);
  return {
    topic: topic.name,
    health,
    notes: [...notes, ...remindersOf(state, due)],
    query: topic.query ?? null,
    schedule: topic.schedule ?? null,
    timeZone: topic.timeZone,
    roundCount: rounds.length,
    lastRound: shown.at(-1) ?? null,
    openRound: openRound?.label ?? null,
    nextDue: iso(due),
    secondAttempt: due !== undefined && retry !== undefined && retry < due ? iso(retry) : null,
    alertsWaiting: state.outbox.length,
    rounds: everyRound ? shown : undefined,
  };
}

/** How a topic stands. One that cannot be read is `invalid`, so that it hides no other. */
export function statusOf(workspace: Workspace, name: string, { everyRound = false } = {}): TopicStatus {
  let snapshot: Snapshot | undefined;
  try {
    const topic = readTopic(workspace, name);
    snapshot = new Snapshot(archiveFolder(workspace, name));
    return read(workspace, topic, snapshot, everyRound);
  } catch (error) {
    const unknown = {
      query: null,
      schedule: null,
      lastRound: null,
      openRound: null,
      nextDue: null,
      secondAttempt: null,
    };
    const notes = [explain(error, workspace.env)];
    return { topic: name, health: 'invalid', notes, ...unknown, timeZone: 'UTC', roundCount: 0, alertsWaiting: 0 };
  } finally {
    snapshot?.close();
  }
}
