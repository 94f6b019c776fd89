import { basename } from 'node:path';
import type { RoundWriter } from '../../archive/round-writer.js';
import { withArchiveWriter, type ArchiveWriter } from '../../archive/writer.js';
import type { WarcImportStore } from '../../archive/stores/warc-imports.js';
import { KEPT_OF_OVERSIZED } from '../../http/decode.js';
import { isoDay } from '../../system/clock.js';
import { InputError } from '../../system/errors.js';
import { counted } from '../../system/printable.js';
import { labelFor } from '../../archive/label.js';
import { asRecorded, requireSameQuery, visitSettingsOf, type Topic } from '../../workspace/topic.js';
import { archiveFolder, type Workspace } from '../../workspace/workspace.js';
import { mapInOrder } from '../../system/ordered-map.js';
import { createStoredReplayer } from '../replaying.js';
import { capturesIn } from './warc/captures.js';
import { digestOfFile, type WarcFile } from './warc/files.js';
import { Intake } from './warc/intake.js';
import { DamagedWarc, recordsOf, type WarcRecord } from '../../http/warc/parser.js';
import { requireRoomFor, type ImportOptions, type ImportResult } from './imported.js';
import { requireNotInFuture } from '../order.js';
import { LONGEST_ROUND } from './round-dates.js';

/** How many URLs are judged at once, so that the extractor's processes have work. */
const JUDGED_AT_ONCE = 4;
/** Of a request only the method matters, and these first bytes hold it. */
const KEPT_OF_REQUEST = 16;

interface ImportTask extends ImportOptions {
  readonly workspace: Workspace;
  readonly topic: Topic;
  readonly archive: ArchiveWriter;
  readonly imports: WarcImportStore;
  readonly notices: string[];
}

/** The files that no round holds yet, by digest. */
async function newAmong(
  { imports, notices, signal }: ImportTask,
  files: readonly WarcFile[],
): Promise<Map<string, WarcFile>> {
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
  { topic, notices, salvage, signal, onProgress }: ImportTask,
  file: WarcFile,
  intake: Intake,
): Promise<void> {
  const { maxBytes } = visitSettingsOf(topic).fetch;
  function keep(fields: WarcRecord['fields'], length: number): number {
    if (!/^(?:response|revisit|resource)$/i.test(fields.get('warc-type') ?? '')) return KEPT_OF_REQUEST;
    return length <= maxBytes ? length : Math.min(maxBytes, KEPT_OF_OVERSIZED);
  }
  let count = 0;
  try {
    for await (const capture of capturesIn(recordsOf(file.name, file.read(), keep))) {
      signal?.throwIfAborted();
      intake.add(capture);
      count += 1;
      onProgress?.({ step: 'reading-captures', count, file: file.name });
    }
  } catch (error) {
    if (!salvage || !(error instanceof DamagedWarc)) throw error;
    notices.push(`${error.message} Whatever came later is unknown.`);
  }
}

/** Judges every captured URL by the code that judges a live visit, and returns how many there were. */
async function judgeAll(task: ImportTask, round: RoundWriter, date: number): Promise<number> {
  const { workspace, topic, archive, imports, signal, onProgress } = task;
  const { replay } = archive;
  const replayer = createStoredReplayer(workspace, visitSettingsOf(topic), replay, (url) => replay.best(url, round.id));
  const judged = mapInOrder(imports.captured(), JUDGED_AT_ONCE, async ({ id, url }) => ({
    id,
    ...(await replayer.visit(url, archive.earlierVersions.before({ id: round.id, date }, id))),
  }));
  let count = 0;
  try {
    for await (const { id, visit, record } of judged) {
      signal?.throwIfAborted();
      // A URL with no record has no time of its own.
      round.recordReplay(id, { ...visit, at: visit.at || date }, record);
      count += 1;
      onProgress?.({ step: 'judging-urls', count });
    }
  } finally {
    await replayer.close();
  }
  return count;
}

function noticesOn({ first, last, skipped, orphans }: Intake): string[] {
  const span = `The captures run from ${isoDay(first)} to ${isoDay(last)}, and make one round.`;
  return [
    last - first > LONGEST_ROUND && `${span} For several rounds, import each crawl by itself.`,
    skipped > 0 && `Left out ${counted(skipped, 'capture')} of images, scripts, styles, media or robots.txt.`,
    orphans > 0 && `No imported file has the original of ${counted(orphans, 'revisit record')}. Such a URL is unknown.`,
  ].filter((notice) => notice !== false);
}

async function store(task: ImportTask, files: readonly WarcFile[]): Promise<ImportResult> {
  const { workspace, topic, archive, imports, notices } = task;
  const rounds = archive.rounds();
  requireSameQuery(topic, rounds);
  const fresh = await newAmong(task, files);
  if (fresh.size === 0) return { rounds: [], notices };

  // One transaction from here on. The round's real date is known only when every record has been seen.
  const now = workspace.clock.now();
  const firstLabel = labelFor(rounds, now, task.label);
  const round = archive.startRound({ label: firstLabel, date: now, origin: 'warc', topic: asRecorded(topic) });
  const intake = new Intake(archive, imports, round, topic.ocr !== undefined);
  for (const [digest, file] of fresh) {
    await takeIn(task, file, intake);
    imports.addFile(digest, basename(file.name), round.id);
  }
  if (intake.first === Infinity) {
    throw new InputError(`There is no capture of a web page in ${files.map(({ name }) => name).join(', ')}.`);
  }
  const date = intake.first;
  const label = labelFor(rounds, date, task.label);
  requireNotInFuture({ label, date }, now);
  requireRoomFor(label, date, rounds, topic);
  intake.resolveRevisits();
  const added = await judgeAll(task, round, date);
  archive.commit(() => {
    round.redate(date, label);
    round.close();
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
  return withArchiveWriter(archiveFolder(workspace, topic.name), workspace.clock, (archive) =>
    store({ ...options, workspace, topic, archive, imports: archive.beginWarcImport(), notices: [] }, files),
  );
}
