import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { promisify } from 'node:util';
import yauzl from 'yauzl';
import { InputError, errorMessage } from '../../../system/errors.js';
import { headOf } from '../../../sheets/open.js';

const WARC_NAME = /\.warc(?:\.gz)?$/i;

/** A WARC file, on disk or inside a WACZ. */
export interface WarcFile {
  readonly name: string;
  /** Its bytes as they are stored. */
  read(): AsyncIterable<Buffer>;
}

const openZip = promisify<string, yauzl.Options, yauzl.ZipFile>(yauzl.open);

async function entriesOf(file: string): Promise<yauzl.Entry[]> {
  const zip = await openZip(file, {});
  const entries: yauzl.Entry[] = [];
  zip.on('entry', (entry: yauzl.Entry) => entries.push(entry));
  await new Promise((resolve, reject) => zip.on('end', resolve).on('error', reject));
  return entries.filter(({ fileName }) => WARC_NAME.test(fileName) && !fileName.startsWith('__MACOSX/'));
}

const brokenZip = (file: string, cause: unknown): InputError =>
  new InputError(
    `${file} is cut short or damaged: ${errorMessage(cause)}`,
    'Nothing was stored. Copy the file again.',
    { cause },
  );

async function* readEntry(file: string, entry: yauzl.Entry): AsyncIterable<Buffer> {
  const zip = await openZip(file, { lazyEntries: true, autoClose: false });
  try {
    yield* await promisify<yauzl.Entry, Readable>(zip.openReadStream.bind(zip))(entry);
  } catch (error) {
    throw brokenZip(file, error);
  } finally {
    zip.close();
  }
}

/** The WARC files that a file is or holds. There are none if it is something else, such as a workbook. */
export async function warcFilesIn(file: string): Promise<WarcFile[]> {
  const head = headOf(file).toString('latin1');
  const isNamedSo = /\.(?:wacz|w?arc(?:\.gz)?)$/i.test(file);
  if (head.startsWith('PK')) {
    const entries = await entriesOf(file).catch((error: unknown) => {
      if (isNamedSo) throw brokenZip(file, error);
      return [];
    });
    if (isNamedSo && entries.length === 0) throw new InputError(`${file} holds no WARC file.`, 'Unpack it to see.');
    return entries.map((entry) => ({ name: `${entry.fileName} in ${file}`, read: () => readEntry(file, entry) }));
  }
  if (/^(?:\x28\xb5\x2f\xfd|\x5d\x2a\x4d\x18)/.test(head)) {
    throw new InputError(`${file} is compressed with Zstandard.`, 'Unpack it first with "zstd -d".');
  }
  if (!isNamedSo && !/^(?:\s*WARC\/\d|\x1f\x8b|filedesc:)/.test(head)) return [];
  if (head === '') throw new InputError(`${file} is empty.`, 'Copy the file again.');
  return [{ name: file, read: () => createReadStream(file) }];
}

export async function digestOfFile(file: WarcFile, signal?: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  for await (const block of file.read()) {
    signal?.throwIfAborted();
    hash.update(block);
  }
  return `sha256:${hash.digest('hex')}`;
}
