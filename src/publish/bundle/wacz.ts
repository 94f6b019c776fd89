import { gunzipSync } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import type { Study } from '../../analysis/study.js';
import type { ArchiveReader } from '../../archive/reader.js';
import type { PackedRecord } from '../../archive/evidence/record-reader.js';
import { unpackRecords, type WarcRecord } from '../../http/warc/parser.js';
import { packRecord, splitMessage } from '../../http/warc/record.js';
import { headerOf } from '../../http/headers.js';
import { timestampOf } from '../../model/capture.js';
import { digestOf } from '../../system/digest.js';
import { VERSION } from '../../system/version.js';
import { zipped, type ZipEntry } from '../../system/zip.js';
import { Manifest, asJson } from './manifest.js';

/** The form of a URL by which replay tools sort and find it: `org,example)/page?a=1`. */
function surt(url: string): string {
  const { hostname, port, pathname, search } = new URL(url.toLowerCase());
  const host = hostname
    .replace(/^www\d*\./, '')
    .split('.')
    .reverse()
    .join(',');
  return `${host}${port && `:${port}`})${pathname}${search && `?${search.slice(1).split('&').sort().join('&')}`}`;
}

function indexLine(
  { url, at, status, digest, isRevisit, bytes }: PackedRecord,
  filename: string,
  offset: number,
): string {
  const reply = splitMessage(splitMessage(gunzipSync(bytes)).body);
  const mime = isRevisit ? 'warc/revisit' : headerOf(reply, 'content-type')?.replace(/\s*;.*/, '');
  const fields = { url, mime, status: `${status}`, digest, length: `${bytes.length}`, offset: `${offset}`, filename };
  return `${surt(url)} ${timestampOf(at)} ${JSON.stringify(fields)}\n`;
}

const inWholeSeconds = (time: string): string => time.replace(/\.\d+Z$/, 'Z');

/**
 * A revisit as replay tools need it. The study's own WARC files keep it as it was.
 *
 * - They hand a 304 on to the browser, which has nothing in its cache and shows a blank page. So a 304 is written as a
 *   repeat of the reply that it confirmed.
 * - wabac.js takes the first record at or after the original's date, by an index that has whole seconds. With
 *   milliseconds in that date, it would skip the original and show the page's next version.
 */
function replayable(record: PackedRecord, archive: ArchiveReader): PackedRecord {
  const [{ fields }] = unpackRecords(gunzipSync(record.bytes)) as [WarcRecord];
  const { status, head } = archive.replay.exchange(record.id);
  const repeat = {
    'WARC-Type': 'revisit',
    'WARC-Record-ID': fields.get('warc-record-id'),
    'WARC-Date': fields.get('warc-date'),
    'WARC-Target-URI': record.url,
    'WARC-Profile': 'http://netpreserve.org/warc/1.1/revisit/identical-payload-digest',
    'WARC-Refers-To-Target-URI': record.url,
    'WARC-Refers-To-Date': inWholeSeconds(fields.get('warc-refers-to-date') ?? ''),
    'WARC-IP-Address': fields.get('warc-ip-address'),
    'WARC-Source-URI': fields.get('warc-source-uri'),
    'WARC-Payload-Digest': record.digest,
    'Topictrail-Confirmed-By': record.status === 304 ? 'HTTP 304' : undefined,
    'Content-Type': 'application/http;msgtype=response',
  };
  return { ...record, status, bytes: packRecord(repeat, [head]) };
}

/** Each page that matched, as it was first read. */
function* pageLines(archive: ArchiveReader, study: Study, unreadable: ReadonlySet<number>): Generator<string> {
  const { facts, rounds } = study;
  yield `${JSON.stringify({ format: 'json-pages-1.0', id: 'pages', title: 'Matching pages' })}\n`;
  for (const { id, history } of study.pages()) {
    const first = rounds.find((_, t) => history[t]?.outcome === 'match' && history[t].document !== undefined);
    const attempt = first && facts.attempts(id).find(({ round, decisive }) => decisive && round === first.id);
    if (!attempt?.record || unreadable.has(attempt.record.id) || attempt.document === undefined) continue;
    const { title } = facts.document(attempt.document);
    // The record's own second, since a later time would lead to the page's next version.
    const ts = inWholeSeconds(new Date(archive.replay.exchange(attempt.record.id).at).toISOString());
    yield `${JSON.stringify({ id: `${id}`, url: attempt.finalUrl, ts, title })}\n`;
  }
}

function* entriesOf(
  archive: ArchiveReader,
  study: Study,
  title: string,
  created: string,
  unreadable: Set<number>,
): Generator<ZipEntry> {
  const onUnreadable = (record: number): void => void unreadable.add(record);
  const manifest = new Manifest();
  // The index must be sorted, and may not fit in memory. This database lives in a temporary file.
  const index = new Sqlite('');
  try {
    index.exec('CREATE TABLE lines (line TEXT); BEGIN');
    const insert = index.prepare('INSERT INTO lines VALUES (?)');
    function* indexed(filename: string, records: Iterable<PackedRecord>): Generator<Buffer> {
      let offset = 0;
      for (const kept of records) {
        const record = kept.isRevisit ? replayable(kept, archive) : kept;
        insert.run(indexLine(record, filename, offset));
        offset += record.bytes.length;
        yield record.bytes;
      }
    }
    const ids = study.rounds.map(({ id }) => id);
    const files = [
      ['originals.warc.gz', () => archive.replay.packedOriginalsFor(ids, onUnreadable)] as const,
      ...ids.map((id, t) => [`round-${t + 1}.warc.gz`, () => archive.replay.packedIn(id, onUnreadable)] as const),
    ];
    for (const [name, records] of files) {
      const [any] = records();
      if (any) yield { ...manifest.entry(`archive/${name}`, indexed(name, records())), stored: true };
    }
    const sorted = index.prepare<[], string>('SELECT line FROM lines ORDER BY line').pluck();
    yield manifest.entry('indexes/index.cdx', { [Symbol.iterator]: () => sorted.iterate() });
  } finally {
    index.close();
  }
  yield manifest.entry('pages/pages.jsonl', pageLines(archive, study, unreadable));
  const { resources } = manifest;
  const software = `topictrail ${VERSION}`;
  const description = asJson({ profile: 'data-package', wacz_version: '1.1.1', title, created, software, resources });
  yield { name: 'datapackage.json', content: [description] };
  yield {
    name: 'datapackage-digest.json',
    content: [asJson({ path: 'datapackage.json', hash: digestOf(description) })],
  };
}

/**
 * What sites replied in a study's rounds, as a WACZ 1.1.1 file with a WARC file for each round. Records that are lost
 * or damaged are left out, and added to `unreadable`.
 */
export const waczOf = (
  archive: ArchiveReader,
  study: Study,
  title: string,
  created: string,
  unreadable: Set<number>,
): AsyncIterable<Uint8Array> => zipped(entriesOf(archive, study, title, created, unreadable));
