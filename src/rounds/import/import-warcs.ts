import { basename } from 'node:path';
import { ArchiveWriter } from '../../archive/writer.js';
import { WarcImports } from '../../archive/warc-imports.js';
import { KEPT_OF_OVERSIZED } from '../../http/decode.js';
import { isoDay } from '../../system/clock.js';
import { InputError } from '../../system/errors.js';
import { counted } from '../../system/printable.js';
import { labelFor } from '../../archive/label.js';
import { asRecorded, requireSameQuery, visitSettingsOf, type Topic } from '../../workspace/topic.js';
import { archiveFolder, type Workspace } from '../../workspace/workspace.js';
import { createReplayer } from '../../visit/replayer.js';
import { Recording, judgedInTurn } from '../replaying.js';
import { capturesIn } from './warc/captures.js';
import { digestOfFile, type WarcFile } from './warc/files.js';
import { Intake } from './warc/intake.js';
import { DamagedWarc, recordsOf, type ForeignRecord } from '../../http/warc/records.js';
import { requireRoomFor, type ImportOptions, type ImportResult } from './imported.js';
import { LONGEST_ROUND } from './round-dates.js';

interface Job extends ImportOptions {
  readonly workspace: Workspace;
  readonly topic: Topic;
  readonly archive: ArchiveWriter;
  readonly imports: WarcImports;
  readonly notices: string[];
}

/** The files that no round holds yet, by digest. */
async function newAmong({ imports, notices, signal }: Job, files: readonly WarcFile[]): Promise<Map<string, WarcFile>> {
  const fresh = new Map<string, WarcFile>();
  for (const file of files) {
    const digest = await digestOfFile(file, signal);
    const label = imports.roundOf(digest);
    if (label === undefined) fresh.set(digest, file);
    else notices.push(`${file.name} is already in the round "${label}", and was not read again.`);
  }
  return fresh;
}

async function takeIn(
  { topic, notices, salvage, signal, onProgress }: Job,
  file: WarcFile,
  intake: Intake,
): Promise<void> {
  const { maxBytes } = visitSettingsOf(topic).fetch;
  function keep(fields: ForeignRecord['fields'], length: number): number {
    // Of a request, only the method matters.
    if (!/^(?:response|revisit|resource)$/i.test(fields.get('warc-type') ?? '')) return 16;
    return length <= maxBytes ? length : Math.min(maxBytes, KEPT_OF_OVERSIZED);
  }
  let count = 0;
  try {
    for await (const capture of capturesIn(recordsOf(file.name, file.read(), keep))) {
      signal?.throwIfAborted();
      intake.add(capture);
      if (++count % 100 === 0) onProgress?.(`Read ${counted(count, 'capture')} of ${file.name}`);
    }
  } catch (error) {
    if (!salvage || !(error instanceof DamagedWarc)) throw error;
    notices.push(`${error.message} Whatever came later is unknown.`);
  }
}

/** Judges every captured URL by the code that judges a live visit, and returns how many there were. */
async function judgeAll(job: Job, round: number, date: number): Promise<number> {
  const { workspace, topic, archive, imports, signal, onProgress } = job;
  const recording = new Recording(archive.replay, (url) => archive.replay.best(url, round));
  const replayer = createReplayer(visitSettingsOf(topic), recording.recorded, workspace);
  let count = 0;
  try {
    for await (const [{ id }, visit] of judgedInTurn(imports.captured(), ({ url }) => replayer.visit({ url }))) {
      signal?.throwIfAborted();
      const kept = { ...visit, at: visit.at || date, reply: undefined, others: [] };
      archive.observations.decide(archive.attempts.add(round, id, kept, recording.recordOf(visit.reply)));
      if (++count % 100 === 0) onProgress?.(`Judged ${counted(count, 'URL')}`);
    }
  } finally {
    await replayer.close();
  }
  return count;
}

function noticesOn({ first, last, passedOver, orphans }: Intake): string[] {
  const span = `The captures run from ${isoDay(first)} to ${isoDay(last)}, and make one round.`;
  return [
    last - first > LONGEST_ROUND && `${span} For several rounds, import each crawl by itself.`,
    passedOver > 0 && `Left out ${counted(passedOver, 'capture')} of images, scripts, styles, media or robots.txt.`,
    orphans > 0 && `No imported file has the original of ${counted(orphans, 'revisit record')}. Such a URL is unknown.`,
  ].filter((notice) => notice !== false);
}

async function store(job: Job, files: readonly WarcFile[]): Promise<ImportResult> {
  const { workspace, topic, archive, imports, notices } = job;
  const rounds = archive.rounds.all();
  requireSameQuery(topic, rounds);
  const fresh = await newAmong(job, files);
  if (fresh.size === 0) return { rounds: [], notices };
  // A bad label is refused before the long work.
  labelFor(rounds, 0, job.label);

  // One transaction from here on. The label and the date are known only when every record has been seen.
  const round = archive.write(() =>
    archive.rounds.start({ label: '', date: 0, origin: 'warc', topic: asRecorded(topic) }),
  );
  const intake = new Intake(archive, imports, round, topic.ocr !== undefined);
  for (const [digest, file] of fresh) {
    await takeIn(job, file, intake);
    imports.addFile(digest, basename(file.name), round);
  }
  if (intake.first === Infinity) {
    throw new InputError(`There is no capture of a web page in ${files.map(({ name }) => name).join(', ')}.`);
  }
  const date = intake.first;
  const label = labelFor(rounds, date, job.label);
  requireRoomFor(label, date, rounds, topic);
  intake.resolveRevisits(archive.replay);
  const added = await judgeAll(job, round, date);
  archive.commit(() => {
    imports.settle(round, label, date);
    archive.rounds.close(round, workspace.clock.now());
  });
  return { rounds: [{ label, date, isNew: true, added }], notices: [...notices, ...noticesOn(intake)] };
}

/** Stores other tools' WARC files as one round: all of it or, after any fault, nothing. */
export async function importWarcs(
  workspace: Workspace,
  topic: Topic,
  files: readonly WarcFile[],
  options: ImportOptions,
): Promise<ImportResult> {
  const archive = ArchiveWriter.open(archiveFolder(workspace, topic.name), workspace.clock);
  try {
    return await store(
      { ...options, workspace, topic, archive, imports: new WarcImports(archive.db), notices: [] },
      files,
    );
  } finally {
    archive.close();
  }
}
