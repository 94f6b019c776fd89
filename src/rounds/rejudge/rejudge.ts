import { existsSync, renameSync, rmSync } from 'node:fs';
import { ArchiveWriter } from '../../archive/writer.js';
import { copyArchive } from '../../archive/copy.js';
import { Rejudgings, adoptQuery } from '../../archive/rejudgings.js';
import { ArchiveReader } from '../../archive/reader.js';
import { requireTools } from '../../visit/tools.js';
import { InputError } from '../../system/errors.js';
import type { Round } from '../../model/facts.js';
import type { Outcome } from '../../model/outcome.js';
import { counted } from '../../system/printable.js';
import type { MatchMode } from '../../model/visit.js';
import { validated } from '../../workspace/faults.js';
import { topicSchema } from '../../workspace/schema.js';
import { readTopic, readWrittenTopic, writeTopic } from '../../workspace/topic-file.js';
import { requireSameQuery, visitSettingsOf, type Topic } from '../../workspace/topic.js';
import { archiveFolder, topicFile, type Workspace } from '../../workspace/workspace.js';
import { secondReadings, type Evidence, type SecondReading } from './second-reading.js';

/** A verdict that differs from the recorded one. */
export interface VerdictChange {
  readonly round: string;
  readonly url: string;
  readonly wasOutcome: Outcome;
  readonly wasReason: string | null;
  readonly outcome: Outcome;
  readonly reason: string | null;
}

export interface RejudgeOptions {
  /** Stores the changes. Without this or `into`, they are only told. */
  readonly apply?: boolean;
  /** The name of a topic to make from the evidence. The old one stays as it is. */
  readonly into?: string;
  readonly query?: string;
  readonly match?: MatchMode;
  readonly signal?: AbortSignal;
  readonly onChange?: (change: VerdictChange) => void;
  readonly onProgress?: (text: string) => void;
}

export interface RejudgeResult {
  /** The observations that have a reply on record. */
  readonly read: number;
  readonly verdicts: number;
  /** Those that keep their verdict, but are read otherwise. */
  readonly readings: number;
  /** The rounds that came from tables, and so have no evidence. */
  readonly withoutEvidence: readonly string[];
  /** The number of the rejudging, if one was stored. */
  readonly rejudging?: number;
}

interface Job extends RejudgeOptions {
  readonly workspace: Workspace;
  /** With the query that is to be tested. */
  readonly topic: Topic;
}

async function readAgain(
  { workspace, topic, signal, onChange, onProgress }: Job,
  evidence: Evidence,
  rounds: readonly Round[],
  store?: (round: number, reading: SecondReading) => void,
): Promise<RejudgeResult> {
  const counts = { read: 0, verdicts: 0, readings: 0 };
  for (const round of rounds.filter(({ origin }) => origin !== 'table')) {
    for await (const reading of secondReadings(evidence, round, visitSettingsOf(topic), workspace)) {
      signal?.throwIfAborted();
      if (++counts.read % 100 === 0)
        onProgress?.(`Read ${counted(counts.read, 'reply', 'replies')}, in round ${round.label}`);
      const { was, verdict, verdictChanged, readingChanged } = reading;
      if (!verdictChanged && !readingChanged) continue;
      counts[verdictChanged ? 'verdicts' : 'readings'] += 1;
      store?.(round.id, reading);
      if (!verdictChanged) continue;
      const before = { round: round.label, url: was.url, wasOutcome: was.outcome, wasReason: was.reason ?? null };
      onChange?.({ ...before, outcome: verdict.outcome, reason: verdict.reason ?? null });
    }
  }
  return { ...counts, withoutEvidence: rounds.flatMap(({ origin, label }) => (origin === 'table' ? label : [])) };
}

/** Stores every change in one transaction. A new topic has no published past, so its changes are not logged. */
async function rewrite(job: Job, dir: string): Promise<RejudgeResult> {
  const { workspace, topic, into } = job;
  const archive = ArchiveWriter.open(dir, workspace.clock);
  try {
    const { db, replay } = archive;
    const rejudgings = new Rejudgings(db);
    const rounds = archive.rounds.all();
    const open = rounds.find(({ closedAt }) => closedAt === undefined);
    if (open)
      throw new InputError(`The round "${open.label}" is unfinished.`, `Run "topictrail run ${topic.name}" first.`);
    if (into !== undefined) archive.write(() => adoptQuery(db, topic.query, topic.match));
    let rejudging: number | undefined;
    const result = await readAgain(job, { db, replay, rejudgings }, rounds, (round, { was, verdict, visit, record }) =>
      archive.write(() => {
        const attempt = visit
          ? archive.attempts.add(round, was.id, { ...visit, at: was.at, reply: undefined, others: [] }, record)
          : rejudgings.restate(was.attempt, verdict);
        archive.observations.decide(attempt);
        if (into === undefined)
          rejudgings.revise((rejudging ??= rejudgings.start(workspace.clock.now())), round, was, attempt);
      }),
    );
    archive.commit();
    return { ...result, rejudging };
  } finally {
    archive.close();
  }
}

async function derive(job: Job, snapshot: ArchiveReader, into: string): Promise<RejudgeResult> {
  const { workspace, topic } = job;
  const dir = archiveFolder(workspace, into);
  if (existsSync(dir) || existsSync(topicFile(workspace, into))) {
    throw new InputError(`There is already a topic or an archive "${into}".`, 'Give --into a new name.');
  }
  // Without its schedule, the new topic spends nothing on searches until its owner wants it to.
  const { schedule: _schedule, ...written } = readWrittenTopic(workspace, topic.name).written;
  const draft = `${dir}.${process.pid}.part`;
  try {
    await copyArchive(snapshot, draft, job.signal);
    const result = await rewrite(job, draft);
    renameSync(draft, dir);
    writeTopic(workspace, into, { ...written, query: topic.query, match: topic.match });
    return result;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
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

  const job = { ...options, workspace, topic };
  const snapshot = new ArchiveReader(archiveFolder(workspace, name));
  try {
    const { db, replay, rounds, dir } = snapshot;
    if (rounds.length === 0) throw new InputError(`"${name}" has no finished round.`, `Run "topictrail run ${name}".`);
    if (into !== undefined) return await derive(job, snapshot, into);
    if (!isNewQuery) requireSameQuery(topic, rounds);
    return await (apply ? rewrite(job, dir) : readAgain(job, { db, replay, rejudgings: new Rejudgings(db) }, rounds));
  } finally {
    snapshot.close();
  }
}
