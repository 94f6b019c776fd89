// rounds/ holds every way to make a round, and each writes through the archive's `RoundWriter`. collect/ asks the
// sources and visits the live Web, import/ takes in tables and WARC files, and rejudge/ reads stored replies again.
//
// This file starts, resumes, retries and closes a live round, and collect.ts does its work:
//   searching.ts        asks the sources, which log their results through search-context.ts and so fill the queue.
//   downloads.ts        takes each host's URLs from the queue, and has a dispatcher (dispatcher.ts) visit them.
//   recorder.ts         stores each visit, and decides the outcome or plans a second attempt.
//   outage-detector.ts  tells the recorder whether silent hosts are dead or our own network is down, and
//   interception-detector.ts  whether a portal, a filter or a proxy is answering in their place.
//   move-search.ts      looks for lost pages at new addresses, once every outcome is known.
// The queue is on disk, so a round that is stopped at any point goes on from there.
import { lostFilesWarning } from '../../archive/evidence/lost-files.js';
import { unsafeLocation } from '../../archive/location.js';
import type { RoundWriter } from '../../archive/round-writer.js';
import { withArchiveWriter } from '../../archive/writer.js';
import { requireTools } from '../../visit/tools.js';
import { monotonic } from '../../system/clock.js';
import { DAY } from '../../system/duration.js';
import { InputError } from '../../system/errors.js';
import { isLive, isOpen, type Round } from '../../model/facts.js';
import { createSource } from '../../sources/catalog.js';
import { readJudgements } from '../../workspace/judgements/read.js';
import { readTopic } from '../../workspace/topic-file.js';
import { asRecorded, requireSameQuery, visitSettingsOf } from '../../workspace/topic.js';
import { archiveFolder, type Workspace } from '../../workspace/workspace.js';
import { collect, type CollectOptions, type Collection } from './collect.js';
import { labelFor } from '../../archive/label.js';
import { requireClockAfter } from '../order.js';
import type { RoundSummary } from '../progress.js';
import { OutageError } from './recorder.js';
import { reasonsFixedSince } from './remedies.js';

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

/** A topic, with its archive open for writing. */
interface LockedTopic extends Omit<Collection, 'round'> {
  readonly rounds: readonly Round[];
  /** About rows of the judgements that could not be read. */
  readonly warnings: readonly string[];
}

/** A round that is being written, with what names it. */
interface CurrentRound extends Pick<Round, 'label' | 'date'> {
  readonly writer: RoundWriter;
}

const MOST_WARNINGS = 10;

async function withLockedTopic<T>(
  given: Workspace,
  name: string,
  use: (locked: LockedTopic) => Promise<T> | T,
): Promise<T> {
  const workspace = { ...given, clock: monotonic(given.clock) };
  const topic = readTopic(workspace, name);
  const settings = visitSettingsOf(topic);
  const sources = topic.sources.map((definition) => createSource(definition, workspace));
  // A slip in a spreadsheet must not cost a round.
  const warnings: string[] = [];
  const judgements = readJudgements(workspace, name, {
    onFault: ({ message }) => warnings.push(`Skipped: ${message}`),
  });
  return withArchiveWriter(archiveFolder(workspace, name), workspace.clock, (archive) => {
    const queue = archive.openQueue((url) => judgements.stops(url));
    // Left uncommitted, so a refusal changes nothing.
    archive.write(() => {
      queue.voidDoubted();
      queue.dropStopped();
      for (const source of topic.sources) archive.sourceId(source.name, source.formerNames);
    });
    return use({ workspace, topic, settings, sources, archive, queue, rounds: archive.rounds(), judgements, warnings });
  });
}

async function requireReady(locked: LockedTopic, { onProgress }: CollectOptions): Promise<void> {
  const { workspace, topic, archive, rounds, warnings } = locked;
  for (const message of [
    ...warnings.slice(0, MOST_WARNINGS),
    unsafeLocation(archive.dir),
    lostFilesWarning(archive.lostFiles),
  ]) {
    if (message) onProgress?.({ kind: 'warning', message });
  }
  requireClockAfter(rounds, workspace.clock.now());
  requireSameQuery(topic, rounds);
  await requireTools(topic, workspace.env);
}

function summaryOf({ label, date, writer }: CurrentRound): RoundSummary {
  const searches = writer.searches();
  return {
    label,
    date: new Date(date),
    outcomes: writer.countOutcomes(),
    unknownReasons: writer.countUnknownReasons(),
    searches,
    finished: searches.every((search) => search.finished),
  };
}

/** Starts a round, and queues every URL that has matched or that a judgement counts as a match. */
function start({ workspace, topic, archive, queue, rounds, judgements }: LockedTopic, given?: string): CurrentRound {
  if (topic.sources.length === 0 && rounds.length === 0) {
    throw new InputError(
      `"${topic.name}" has no source to ask, and no earlier round to revisit.`,
      `Add a source with "topictrail edit ${topic.name}", or import a history.`,
    );
  }
  const date = workspace.clock.now();
  const label = labelFor(rounds, date, given);
  const judgedMatches = judgements.all.filter(({ correction }) => correction?.outcome === 'match');
  return archive.commit(() => {
    const writer = archive.startRound({ label, date, origin: 'collected', topic: asRecorded(topic) });
    writer.includeEveryMatch();
    for (const url of judgedMatches.flatMap(({ urls }) => urls)) {
      const id = archive.urls.idOf(url);
      if (id !== undefined) writer.include(id);
    }
    queue.clear();
    queue.fill(writer.id);
    return { label, date, writer };
  });
}

function resume({ topic, archive }: LockedTopic, round: Round, givenLabel = round.label): CurrentRound {
  if (givenLabel !== round.label) {
    throw new InputError(
      `The round "${round.label}" is still open, so "${givenLabel}" cannot start.`,
      `Finish it with "topictrail run ${topic.name}", or end it as it stands with "topictrail close ${topic.name}".`,
    );
  }
  return { label: round.label, date: round.date, writer: archive.continueRound(round) };
}

/** Collects, and adds to an outage the advice that only the caller can give. */
async function collectOrAdvise(collection: Collection, options: CollectOptions, advice: string): Promise<void> {
  try {
    await collect(collection, options);
  } catch (error) {
    throw error instanceof OutageError ? new OutageError(error.message, advice) : error;
  }
}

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
  return withLockedTopic(workspace, name, async (locked) => {
    const { archive, rounds } = locked;
    if (options.onlyIf?.(rounds) === false) return undefined;
    await requireReady(locked, options);
    const open = rounds.find(isOpen);
    const round = open ? resume(locked, open, options.label) : start(locked, options.label);
    options.onProgress?.({ kind: 'started', label: round.label, resumed: open !== undefined });
    await collectOrAdvise(
      { ...locked, round: round.writer },
      options,
      `Nothing was marked as gone, and the round stays open. Run "topictrail run ${name}" when the network is back.\n` +
        'If those sites really have failed, add --assume-online. ' +
        `"topictrail close ${name}" ends the round as it stands.`,
    );
    archive.commit(() => round.writer.close());
    return summaryOf(round);
  });
}

function provisionalRound({ workspace, topic: { name }, rounds }: LockedTopic): Round {
  const open = rounds.find(isOpen);
  if (open) {
    throw new InputError(`The round "${open.label}" is still open.`, `Finish it with "topictrail run ${name}".`);
  }
  const last = rounds.at(-1);
  const advice = `Collect a new one with "topictrail run ${name}".`;
  if (!last || !isLive(last)) {
    throw new InputError(`The last round of "${name}" was not collected here, or there is none.`, advice);
  }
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
  return withLockedTopic(workspace, name, async (locked) => {
    const { topic, archive, queue, rounds } = locked;
    if (options.onlyIf?.(rounds) === false) return undefined;
    const last = provisionalRound(locked);
    await requireReady(locked, options);
    const round = resume(locked, last);
    archive.commit(() => queue.fill(last.id, reasonsFixedSince(last, topic)));
    options.onProgress?.({ kind: 'started', label: round.label, resumed: true });
    // A source that joined since then belongs to the next round.
    const sources = locked.sources.filter((source) => last.searches.some((search) => search.source === source.name));
    await collectOrAdvise(
      { ...locked, sources, round: round.writer },
      options,
      `No outcome was made worse. Run "topictrail retry ${name}" again when the network is back.\n` +
        'If those sites really have failed, add --assume-online.',
    );
    archive.commit(() => round.writer.markRetried());
    return summaryOf(round);
  });
}

/** Ends the open round as it stands. Whatever was not settled stays `unknown`. */
export function closeRound(workspace: Workspace, name: string): Promise<RoundSummary> {
  return withLockedTopic(workspace, name, (locked) => {
    const { archive, queue, rounds } = locked;
    const open = rounds.find(isOpen);
    if (!open) throw new InputError(`"${name}" has no open round.`, `"topictrail status ${name}" lists its rounds.`);
    const round = resume(locked, open);
    archive.commit(() => {
      queue.clear();
      round.writer.close();
    });
    return summaryOf(round);
  });
}
