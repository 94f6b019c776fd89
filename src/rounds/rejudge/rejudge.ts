// `rejudge` reads a topic's stored replies again with today's readers (new-verdicts.ts). It then only reports what
// differs, or stores it as a rejudging that a view can undo, or makes a new topic for another query from a copy.
import { existsSync } from 'node:fs';
import { roundsUnder } from '../../analysis/classify/other-query.js';
import { ArchiveReader } from '../../archive/reader.js';
import type { RoundWriter } from '../../archive/round-writer.js';
import { withArchiveWriter } from '../../archive/writer.js';
import { withDraft } from '../../system/atomic-file.js';
import { requireTools } from '../../visit/tools.js';
import { InputError } from '../../system/errors.js';
import { hasEvidence, isOpen, type Round } from '../../model/facts.js';
import type { Outcome } from '../../model/outcome.js';
import type { MatchMode } from '../../model/visit.js';
import { validated } from '../../workspace/faults.js';
import { topicSchema } from '../../workspace/schema.js';
import { readTopic, readWrittenTopic, writeTopic } from '../../workspace/topic-file.js';
import { requireSameQuery, visitSettingsOf, type Topic } from '../../workspace/topic.js';
import { archiveFolder, topicFile, type Workspace } from '../../workspace/workspace.js';
import { newVerdicts, type NewVerdict, type StoredReplies } from './new-verdicts.js';

/** A verdict that differs from the recorded one. */
export interface VerdictChange {
  readonly round: string;
  readonly url: string;
  readonly wasOutcome: Outcome;
  readonly wasReason: string | null;
  readonly outcome: Outcome;
  readonly reason: string | null;
}

export interface RejudgeProgress {
  /** How many replies have been read so far. */
  readonly read: number;
  /** The label of the round that is being read. */
  readonly round: string;
}

export interface RejudgeOptions {
  /** Stores the changes. Without this or `into`, they are only reported. */
  readonly apply?: boolean;
  /** The name of a topic to make from the evidence. The old one stays as it is. */
  readonly into?: string;
  readonly query?: string;
  readonly match?: MatchMode;
  readonly signal?: AbortSignal;
  readonly onChange?: (change: VerdictChange) => void;
  readonly onProgress?: (progress: RejudgeProgress) => void;
}

export interface RejudgeResult {
  /** The observations that have a reply on record. */
  readonly read: number;
  readonly verdicts: number;
  /** Those that keep their verdict, but are read otherwise. */
  readonly readings: number;
  /** Those whose reply is in a WARC file that is lost or damaged. */
  readonly unreadable: number;
  /** The rounds that came from tables, and so have no evidence. */
  readonly withoutEvidence: readonly string[];
  /** The number of the rejudging, if one was stored. */
  readonly rejudging?: number;
  /** Whether the old searches also answer for a new topic's query, so that its sources keep their statuses. */
  readonly keepsStatuses?: boolean;
}

interface RejudgeTask extends RejudgeOptions {
  readonly workspace: Workspace;
  /** With the query that is to be tested. */
  readonly topic: Topic;
}

async function readAgain(
  { workspace, topic, signal, onChange, onProgress }: RejudgeTask,
  archive: StoredReplies,
  rounds: readonly Round[],
  storeIn?: (round: Round) => (change: NewVerdict) => void,
): Promise<RejudgeResult> {
  const counts = { read: 0, verdicts: 0, readings: 0, unreadable: 0 };
  const onUnreadable = (): void => void (counts.unreadable += 1);
  const lastRead = new Map<number, number>();
  for (const round of rounds.filter(hasEvidence)) {
    const store = storeIn?.(round);
    for await (const change of newVerdicts(workspace, visitSettingsOf(topic), archive, round, onUnreadable, lastRead)) {
      signal?.throwIfAborted();
      counts.read += 1;
      onProgress?.({ read: counts.read, round: round.label });
      const { was, verdict, verdictChanged, documentChanged } = change;
      if (!verdictChanged && !documentChanged) continue;
      counts[verdictChanged ? 'verdicts' : 'readings'] += 1;
      store?.(change);
      if (!verdictChanged) continue;
      const before = { round: round.label, url: was.url, wasOutcome: was.outcome, wasReason: was.reason ?? null };
      onChange?.({ ...before, outcome: verdict.outcome, reason: verdict.reason ?? null });
    }
  }
  const withoutEvidence = rounds.filter((round) => !hasEvidence(round)).map(({ label }) => label);
  return { ...counts, withoutEvidence };
}

/** Returns the id of the attempt that now gives the outcome. It keeps the time of the one that it replaces. */
function record(round: RoundWriter, { was, verdict, replayed }: NewVerdict): number {
  if (!replayed) return round.recordVerdict(was.attempt, verdict);
  return round.recordReplay(was.id, { ...replayed.visit, at: was.at }, replayed.record);
}

/** Stores every change in one transaction. A new topic has no published past, so its changes are not logged. */
function rewrite(task: RejudgeTask, dir: string, adopted: readonly Round[] = []): Promise<RejudgeResult> {
  const { workspace, topic, into } = task;
  return withArchiveWriter(dir, workspace.clock, async (archive) => {
    const rounds = archive.rounds();
    const open = rounds.find(isOpen);
    if (open) {
      throw new InputError(`The round "${open.label}" is unfinished.`, `Run "topictrail run ${topic.name}" first.`);
    }
    if (into !== undefined) archive.adoptQuery(adopted);
    let rejudging: number | undefined;
    const result = await readAgain(task, archive, rounds, (round) => {
      const writer = archive.continueRound(round);
      return (change) => {
        const attempt = record(writer, change);
        if (into !== undefined) return;
        rejudging ??= archive.startRejudging();
        writer.recordRevision(rejudging, change.was, attempt);
      };
    });
    if (into !== undefined) archive.forgetOtherResults();
    archive.commit();
    return { ...result, rejudging };
  });
}

async function makeNewTopic(task: RejudgeTask, archive: ArchiveReader, into: string): Promise<RejudgeResult> {
  const { workspace, topic } = task;
  const dir = archiveFolder(workspace, into);
  if (existsSync(dir) || existsSync(topicFile(workspace, into))) {
    throw new InputError(`There is already a topic or an archive "${into}".`, 'Give --into a new name.');
  }
  // Without its schedule, the new topic spends nothing on searches until its owner wants it to.
  const { schedule: _schedule, ...written } = readWrittenTopic(workspace, topic.name).written;
  const rounds = roundsUnder(topic.query, archive).map((round) => ({
    ...round,
    topic: { ...round.topic, match: topic.match },
  }));
  const result = await withDraft(dir, async (draft) => {
    await archive.copyTo(draft, task.signal);
    return rewrite(task, draft, rounds);
  });
  writeTopic(workspace, into, { ...written, query: topic.query, match: topic.match });
  return { ...result, keepsStatuses: rounds.some(({ searches }) => searches.length > 0) };
}

/** Reads a topic's evidence again with today's readers. It uses no network. */
export async function rejudge(
  workspace: Workspace,
  name: string,
  options: RejudgeOptions = {},
): Promise<RejudgeResult> {
  const { name: _name, ...old } = readTopic(workspace, name);
  const { apply, into, query = old.query, match = old.match } = options;
  const topic = { ...validated(topicSchema(workspace.engines), { ...old, query, match }, 'The new query'), name };
  const isNewQuery = options.query !== undefined || options.match !== undefined;
  if (apply && isNewQuery && into === undefined) {
    throw new InputError('A topic keeps its query.', 'To make a new topic from its evidence, give --into NAME.');
  }
  await requireTools({ ocr: topic.ocr }, workspace.env);

  const task = { ...options, workspace, topic };
  const archive = new ArchiveReader(archiveFolder(workspace, name));
  try {
    const { rounds, dir } = archive;
    if (rounds.length === 0) throw new InputError(`"${name}" has no finished round.`, `Run "topictrail run ${name}".`);
    if (into !== undefined) return await makeNewTopic(task, archive, into);
    if (!isNewQuery) requireSameQuery(topic, rounds);
    return await (apply ? rewrite(task, dir) : readAgain(task, archive, rounds));
  } finally {
    archive.close();
  }
}
