// How each topic stands, read from its archive and its state file. Nothing is written, and no lock is taken.
import { concernsAbout } from '../alerts/concerns.js';
import { lostFilesWarning } from '../archive/evidence/lost-files.js';
import { isBeingWritten } from '../archive/lock.js';
import { ArchiveReader } from '../archive/reader.js';
import { isLive, type Round } from '../model/facts.js';
import { noOutcomes, type Outcome } from '../model/outcome.js';
import { requireClockAfter } from '../rounds/order.js';
import { nextTryAt, retryAt } from '../schedule/due-work.js';
import { openTopicState, type TopicState } from '../schedule/state-files.js';
import { DAY } from '../system/duration.js';
import { counted } from '../system/printable.js';
import { explain } from '../system/secrets.js';
import { nextDue } from '../workspace/due.js';
import { readTopic } from '../workspace/topic-file.js';
import { requireSameQuery, type Topic } from '../workspace/topic.js';
import { archiveFolder, type Workspace } from '../workspace/workspace.js';

export type Health =
  'ok' | 'new' | 'due' | 'running' | 'interrupted' | 'overdue' | 'unfinished' | 'doubtful' | 'failing' | 'invalid';

/** Times are in ISO 8601, in UTC. */
export interface RoundStatus {
  readonly label: string;
  readonly date: string;
  readonly origin: Round['origin'];
  /** By URL, and without the researcher's judgements. */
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
  /** When the last round is to be retried. The key was released under this name, and so keeps it. */
  readonly secondAttempt: string | null;
  readonly alertsWaiting: number;
  /** Every closed round, if they were asked for. */
  readonly rounds?: readonly RoundStatus[];
  /** The labels of the rounds that count for nothing. */
  readonly discarded: readonly string[];
}

/** All that a topic's health depends on. */
interface Situation {
  readonly workspace: Workspace;
  readonly topic: Topic;
  readonly archive: ArchiveReader;
  readonly state: TopicState;
  readonly now: number;
  /** Infinity if there is no schedule. */
  readonly due: number;
}

type Condition = Pick<TopicStatus, 'health' | 'notes'>;

const OVERDUE_AFTER = DAY;

const condition = (health: Health, ...notes: string[]): Condition => ({ health, notes });
const runCommand = ({ name }: Topic): string => `"topictrail run ${name}"`;
const iso = (time: number): string | null => (Number.isFinite(time) ? new Date(time).toISOString() : null);

function invalid({ workspace, topic, archive, now }: Situation): Condition | undefined {
  try {
    requireSameQuery(topic, archive.rounds);
    requireClockAfter(archive.openRound ? [...archive.rounds, archive.openRound] : archive.rounds, now);
    return undefined;
  } catch (error) {
    return condition('invalid', explain(error, workspace.env));
  }
}

const running = ({ archive }: Situation): Condition | undefined =>
  archive.openRound && isBeingWritten(archive.dir) ? condition('running') : undefined;

function failing({ topic, archive, state: { failure }, now, due }: Situation): Condition | undefined {
  if (!failure) return undefined;
  const hasRetryFailed = failure.tries > 0 && retryAt(archive.rounds.at(-1), now) !== undefined;
  // If no work is left to do, the failure has been fixed since.
  if (!archive.openRound && due > now && !hasRetryFailed) return undefined;
  const wait = `The scheduler waits longer after each failure; ${runCommand(topic)} tries now.`;
  return condition('failing', failure.message, ...(nextTryAt(failure) > now ? [wait] : []));
}

function interrupted({ topic, archive: { openRound } }: Situation): Condition | undefined {
  if (!openRound) return undefined;
  const others = topic.schedule === undefined ? 'With no schedule, only' : '"topictrail run --due" or';
  return condition('interrupted', `Round ${openRound.label} is open. ${others} ${runCommand(topic)} resumes it.`);
}

function overdue({ now, due }: Situation): Condition | undefined {
  if (now - due <= OVERDUE_AFTER) return undefined;
  return condition('overdue', 'A round is overdue. "topictrail doctor" tests whether a scheduler calls.');
}

function unfinished({ archive }: Situation): Condition | undefined {
  const last = archive.rounds.at(-1);
  const searches = last && isLive(last) ? last.searches.filter(({ finished }) => !finished) : [];
  const notes = searches.map(({ source, problem = '' }) => `${source} was not searched to its end. ${problem}`);
  return notes.length > 0 ? condition('unfinished', ...notes) : undefined;
}

function doubtful({ topic, archive, now }: Situation): Condition | undefined {
  const notes = concernsAbout(topic.name, archive, now).map(({ text }) => text);
  return notes.length > 0 ? condition('doubtful', ...notes) : undefined;
}

/** The first that applies gives the topic's health. */
const CONDITIONS = [invalid, running, failing, interrupted, overdue, doubtful, unfinished];

/** These are worth a note even where another condition comes first. */
const IS_ABOUT_LAST_ROUND: ReadonlySet<Health> = new Set(['doubtful', 'unfinished']);

function conditionOf(situation: Situation): Condition {
  const [first, ...others] = CONDITIONS.flatMap((test) => test(situation) ?? []);
  const lastRoundNotes = others.flatMap(({ health, notes }) => (IS_ABOUT_LAST_ROUND.has(health) ? notes : []));
  if (first) return condition(first.health, ...first.notes, ...lastRoundNotes);
  if (situation.archive.rounds.length === 0) return condition('new');
  return condition(situation.due <= situation.now ? 'due' : 'ok');
}

function unfinishedBackfill(archive: ArchiveReader): string[] {
  const [first] = archive.unfinishedPastRounds();
  if (!first || isBeingWritten(archive.dir)) return [];
  // Until it is finished, its label is that of its period and a remark.
  const [period] = first.label.split(' ');
  return [`The past round for ${period} is not finished. The same "topictrail backfill" command goes on with it.`];
}

function remindersOf({ archive, state: { outbox, tested }, due }: Situation): string[] {
  const unsent = [...new Set(outbox.flatMap(({ problem }) => problem ?? []))];
  const found = tested?.due === due ? tested.problems : [];
  return [
    ...unsent.map((problem) => `${counted(outbox.length, 'alert')} could not be sent yet. ${problem}`),
    ...found.map((problem) => `The test ahead of the next round found: ${problem}`),
    ...unfinishedBackfill(archive),
    ...[lostFilesWarning(archive.lostFiles())].filter((warning) => warning !== undefined),
  ];
}

const roundStatus = ({ label, date, origin, searches }: Round, outcomes = noOutcomes()): RoundStatus => ({
  label,
  date: new Date(date).toISOString(),
  origin,
  outcomes,
  unfinished: searches.filter(({ finished }) => !finished).map(({ source }) => source),
});

function readStatus(workspace: Workspace, topic: Topic, archive: ArchiveReader, everyRound: boolean): TopicStatus {
  const { rounds, openRound } = archive;
  const now = workspace.clock.now();
  const state = openTopicState(workspace, topic.name).db.data;
  const due = nextDue(topic, rounds, now) ?? Infinity;
  const situation = { workspace, topic, archive, state, now, due };

  const { health, notes } = conditionOf(situation);
  const counts = everyRound ? archive.countOutcomesByRound() : undefined;
  const shown = counts
    ? rounds.map((round) => roundStatus(round, counts.get(round.id)))
    : rounds.slice(-1).map((round) => roundStatus(round, archive.countOutcomes(round.id)));
  const retry = openRound || topic.schedule === undefined ? undefined : retryAt(rounds.at(-1), now);
  return {
    topic: topic.name,
    health,
    notes: [...notes, ...remindersOf(situation)],
    query: topic.query ?? null,
    schedule: topic.schedule ?? null,
    timeZone: topic.timeZone,
    roundCount: rounds.length,
    lastRound: shown.at(-1) ?? null,
    openRound: openRound?.label ?? null,
    nextDue: iso(due),
    secondAttempt: retry !== undefined && retry < due ? iso(retry) : null,
    alertsWaiting: state.outbox.length,
    rounds: everyRound ? shown : undefined,
    discarded: archive.discarded.map(({ label }) => label),
  };
}

const invalidStatus = (topic: string, note: string): TopicStatus => ({
  topic,
  health: 'invalid',
  notes: [note],
  query: null,
  schedule: null,
  timeZone: 'UTC',
  roundCount: 0,
  lastRound: null,
  openRound: null,
  nextDue: null,
  secondAttempt: null,
  alertsWaiting: 0,
  discarded: [],
});

/** A topic that cannot be read is `invalid`. It does not throw, so the other topics are still shown. */
export function statusOf(workspace: Workspace, name: string, { everyRound = false } = {}): TopicStatus {
  let archive: ArchiveReader | undefined;
  try {
    const topic = readTopic(workspace, name);
    archive = new ArchiveReader(archiveFolder(workspace, name));
    return readStatus(workspace, topic, archive, everyRound);
  } catch (error) {
    return invalidStatus(name, explain(error, workspace.env));
  } finally {
    archive?.close();
  }
}
