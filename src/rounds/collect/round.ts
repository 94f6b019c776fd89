import { ArchiveWriter } from '../../archive/writer.js';
import { Queue } from '../../archive/queue.js';
import { requireTools } from '../../visit/tools.js';
import { DAY } from '../../system/duration.js';
import { InputError } from '../../system/errors.js';
import type { Round } from '../../model/facts.js';
import type { Judgements } from '../../model/judgements.js';
import { createSource } from '../../sources/catalog.js';
import { readJudgements } from '../../workspace/judgements-file.js';
import { readTopic } from '../../workspace/topic-file.js';
import { asRecorded, requireSameQuery, visitSettingsOf, type Topic } from '../../workspace/topic.js';
import { archiveFolder, type Workspace } from '../../workspace/workspace.js';
import { collect, type CollectOptions, type Work } from './collect.js';
import { labelFor } from '../../archive/label.js';
import type { RoundSummary } from '../progress.js';
import { OutageError } from './recorder.js';
import { mendedSince } from './remedies.js';

/** How long after its end a round stays open to `retry`, unless the next one starts first. */
export const PROVISIONAL_FOR = 7 * DAY;

export interface RoundOptions extends CollectOptions {
  /** The default is the start date, made unique. */
  readonly label?: string;
}

interface Condition {
  /** Tested under the topic's lock, on all its rounds, so that two callers at once do the work once. */
  readonly onlyIf: (rounds: readonly Round[]) => boolean;
}

type Session = Omit<Work, 'round'> & {
  readonly topic: Topic;
  readonly rounds: readonly Round[];
  readonly judgements: Judgements;
  readonly faults: readonly string[];
};

async function withSession<T>(
  workspace: Workspace,
  name: string,
  use: (session: Session) => Promise<T> | T,
): Promise<T> {
  const topic = readTopic(workspace, name);
  const sources = topic.sources.map((definition) => createSource(definition, workspace));
  // A slip in a spreadsheet must not cost a round.
  const faults: string[] = [];
  const judgements = readJudgements(workspace, name, {
    onFault: ({ message }) => faults.push(`Passed over: ${message}`),
  });
  const archive = ArchiveWriter.open(archiveFolder(workspace, name), workspace.clock);
  try {
    const queue = new Queue(archive.db, (url) => judgements.stops(url));
    // Left uncommitted, so a refusal changes nothing.
    archive.write(() => {
      queue.voidDoubted();
      queue.dropStopped();
      for (const source of topic.sources) archive.rounds.source(source.name, source.formerNames);
    });
    const rounds = archive.rounds.all();
    return await use({
      workspace,
      topic,
      settings: visitSettingsOf(topic),
      sources,
      archive,
      queue,
      rounds,
      judgements,
      faults,
    });
  } finally {
    archive.close();
  }
}

async function requireFit(
  { workspace, topic, rounds, faults }: Session,
  { onProgress }: CollectOptions,
): Promise<void> {
  for (const message of faults.slice(0, 10)) onProgress?.({ kind: 'warning', message });
  requireSameQuery(topic, rounds);
  await requireTools({ ocr: topic.ocr }, workspace.env);
}

const openRoundOf = (rounds: readonly Round[]): Round | undefined =>
  rounds.find(({ closedAt }) => closedAt === undefined);

function summarise({ archive }: Session, { id, label, date }: Pick<Round, 'id' | 'label' | 'date'>): RoundSummary {
  const searches = archive.rounds.searches(id);
  const finished = searches.every((search) => search.finished);
  const [outcomes, unknownReasons] = [archive.observations.count(id), archive.observations.countUnknown(id)];
  return { label, date: new Date(date), outcomes, unknownReasons, searches, finished };
}

function begin(
  { workspace, topic, archive, queue, rounds, judgements }: Session,
  given?: string,
): Pick<Round, 'id' | 'label' | 'date'> {
  const open = openRoundOf(rounds);
  if (open && given !== undefined && given !== open.label) {
    throw new InputError(
      `The round "${open.label}" is still open, so "${given}" cannot start.`,
      `Finish it with "topictrail run ${topic.name}", or end it as it stands with "topictrail close ${topic.name}".`,
    );
  }
  if (open) return open;
  if (topic.sources.length === 0 && rounds.length === 0) {
    throw new InputError(
      `"${topic.name}" has no source to ask, and no earlier round to revisit.`,
      `Add a source with "topictrail edit ${topic.name}", or import a history.`,
    );
  }
  const date = workspace.clock.now();
  const label = labelFor(rounds, date, given);
  return archive.commit(() => {
    const id = archive.rounds.start({ label, date, origin: 'collected', topic: asRecorded(topic) });
    archive.observations.openRevisits(id);
    for (const { urls } of judgements.all.filter(({ correction }) => correction?.outcome === 'match')) {
      for (const known of urls.flatMap((url) => archive.urls.idOf(url) ?? [])) archive.observations.open(id, known);
    }
    queue.clear();
    queue.fill(id);
    return { id, label, date };
  });
}

/** Adds to an outage the advice that only the caller can give. */
const advising =
  (advice: string) =>
  (error: unknown): never => {
    throw error instanceof OutageError ? new OutageError(error.message, advice) : error;
  };

/** Collects a round, or goes on with the one that is open. If it throws, the round stays open and loses nothing. */
export function runRound(
  workspace: Workspace,
  name: string,
  options: RoundOptions & Condition,
): Promise<RoundSummary | undefined>;
export function runRound(workspace: Workspace, name: string, options?: RoundOptions): Promise<RoundSummary>;
export function runRound(
  workspace: Workspace,
  name: string,
  options: RoundOptions & Partial<Condition> = {},
): Promise<RoundSummary | undefined> {
  return withSession(workspace, name, async (session) => {
    const { archive, rounds } = session;
    if (options.onlyIf?.(rounds) === false) return undefined;
    await requireFit(session, options);
    const round = begin(session, options.label);
    options.onProgress?.({ kind: 'started', label: round.label, resumed: openRoundOf(rounds) !== undefined });
    await collect({ ...session, round: round.id }, options).catch(
      advising(
        `Nothing was marked as gone, and the round stays open. Run "topictrail run ${name}" when the network is back.\n` +
          `If those hosts really are dead, add --assume-online. "topictrail close ${name}" ends the round as it stands.`,
      ),
    );
    archive.commit(() => archive.rounds.close(round.id, workspace.clock.now()));
    return summarise(session, round);
  });
}

function provisionalRound({ workspace, topic: { name }, rounds }: Session): Round {
  const open = openRoundOf(rounds);
  if (open)
    throw new InputError(`The round "${open.label}" is still open.`, `Finish it with "topictrail run ${name}".`);
  const last = rounds.at(-1);
  const advice = `Collect a new one with "topictrail run ${name}".`;
  if (last?.origin !== 'collected')
    throw new InputError(`The last round of "${name}" was not collected here, or there is none.`, advice);
  if (workspace.clock.now() - (last.closedAt ?? 0) > PROVISIONAL_FOR) {
    throw new InputError(`The round "${last.label}" ended more than seven days ago, and is sealed.`, advice);
  }
  return last;
}

/** Continues the last round's unfinished searches and tries its failures again, while it is provisional. */
export function retryRound(
  workspace: Workspace,
  name: string,
  options: CollectOptions & Condition,
): Promise<RoundSummary | undefined>;
export function retryRound(workspace: Workspace, name: string, options?: CollectOptions): Promise<RoundSummary>;
export function retryRound(
  workspace: Workspace,
  name: string,
  options: CollectOptions & Partial<Condition> = {},
): Promise<RoundSummary | undefined> {
  return withSession(workspace, name, async (session) => {
    const { archive, queue, rounds } = session;
    if (options.onlyIf?.(rounds) === false) return undefined;
    const round = provisionalRound(session);
    await requireFit(session, options);
    archive.commit(() => queue.fill(round.id, mendedSince(round, session.topic)));
    options.onProgress?.({ kind: 'started', label: round.label, resumed: true });
    // A source that joined since then belongs to the next round.
    const sources = session.sources.filter((source) => round.searches.some((search) => search.source === source.name));
    await collect({ ...session, sources, round: round.id }, options).catch(
      advising(
        `No outcome was made worse. Run "topictrail retry ${name}" again when the network is back.\n` +
          'If those hosts really are dead, add --assume-online.',
      ),
    );
    archive.commit(() => archive.rounds.markRetried(round.id, workspace.clock.now()));
    return summarise(session, round);
  });
}

/** Ends the open round as it stands. Whatever was not settled stays `unknown`. */
export function closeRound(workspace: Workspace, name: string): Promise<RoundSummary> {
  return withSession(workspace, name, (session) => {
    const { archive, queue, rounds } = session;
    const round = openRoundOf(rounds);
    if (!round) throw new InputError(`"${name}" has no open round.`, `"topictrail status ${name}" lists its rounds.`);
    archive.commit(() => {
      queue.clear();
      archive.rounds.close(round.id, workspace.clock.now());
    });
    return summarise(session, round);
  });
}
