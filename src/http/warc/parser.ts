// The one WARC parser, for our own evidence and for other tools' files. record.ts writes records.
// warcio 2.4.11 was tried on the import tests, and loses records without a word: a file that is cut short, or whose
// gzip data is damaged, simply ends, and a CSV file is read as one empty record. Each lost capture would become
// `unknown`.
import { InputError, errorCode, errorMessage } from '../../system/errors.js';
import { counted } from '../../system/printable.js';
import { gunzipped } from './gunzip.js';

export interface WarcRecord {
  /** By name, in lower case. */
  readonly fields: ReadonlyMap<string, string>;
  readonly block: Buffer;
  /** Whether `block` is only its beginning. */
  readonly isCut: boolean;
}

/** How many bytes of a record's block are wanted. The rest never stays in memory. */
export type BytesWanted = (fields: WarcRecord['fields'], length: number) => number;

/** A file that cannot be read past some point. */
export class DamagedWarc extends InputError {}

/** A file that ends early. Unlike other damage, this casts no doubt on the last record before it. */
export class ShortWarc extends DamagedWarc {}

const LONGEST_HEADER = 1 << 20;
const USUAL_HEADER = 2048;
const BLANK_LINE = /\r?\n\r?\n/;
const SALVAGE = 'Nothing was stored. Copy the file again, or add --salvage to import what comes before the damage.';

/** Line ends stand between records, and some tools pad a file with zeros. */
const isPadding = (byte: number): boolean => byte === 0x0d || byte === 0x0a || byte === 0;

function fieldsOf(header: string): Map<string, string> {
  const [, ...lines] = header.replace(/\r?\n[ \t]+/g, ' ').split(/\r?\n/);
  return new Map(
    lines.map((line) => {
      const colon = line.indexOf(':');
      return [line.slice(0, colon).trim().toLowerCase(), line.slice(colon + 1).trim()];
    }),
  );
}

/** A record whose header has been read, and whose block is still arriving. */
interface OpenRecord {
  readonly fields: WarcRecord['fields'];
  readonly length: number;
  readonly wanted: number;
  readonly parts: Buffer[];
  received: number;
}

/** Takes uncompressed bytes in pieces of any size, and gives each record as soon as it is whole. */
class WarcParser {
  private unread: Buffer = Buffer.alloc(0);
  private open: OpenRecord | undefined;
  private count = 0;

  constructor(
    private readonly name: string,
    private readonly bytesWanted: BytesWanted = (_, length) => length,
  ) {}

  *push(bytes: Buffer): Generator<WarcRecord> {
    this.unread = this.unread.length === 0 ? bytes : Buffer.concat([this.unread, bytes]);
    while ((this.open ??= this.readHeader())) {
      const record = this.readBlock(this.open);
      if (!record) return;
      this.open = undefined;
      this.count += 1;
      yield record;
    }
  }

  /** Throws if the bytes ended inside a record. */
  end(): void {
    if (this.open || this.unread.length > 0) throw this.cutShort();
  }

  cutShort(): ShortWarc {
    return new ShortWarc(`${this.name} is cut short after ${counted(this.count, 'whole record')}.`, SALVAGE);
  }

  damaged(how: string): DamagedWarc {
    return new DamagedWarc(`${this.name} is damaged after ${counted(this.count, 'whole record')}: ${how}.`, SALVAGE);
  }

  private readHeader(): OpenRecord | undefined {
    const start = this.unread.findIndex((byte) => !isPadding(byte));
    this.unread = this.unread.subarray(start < 0 ? this.unread.length : start);
    this.requireRecordStart();

    const blankWithin = (length: number): RegExpExecArray | null =>
      BLANK_LINE.exec(this.unread.toString('latin1', 0, length));
    const blank = blankWithin(USUAL_HEADER) ?? blankWithin(LONGEST_HEADER);
    if (!blank && this.unread.length >= LONGEST_HEADER) throw this.damaged('a header has no end');
    if (!blank) return undefined;

    const fields = fieldsOf(this.unread.toString('utf8', 0, blank.index));
    this.unread = this.unread.subarray(blank.index + blank[0].length);
    if (!/^\d{1,15}$/.test(fields.get('content-length') ?? '')) throw this.damaged('a record has no length');
    const length = Number(fields.get('content-length'));
    return { fields, length, wanted: this.bytesWanted(fields, length), parts: [], received: 0 };
  }

  private requireRecordStart(): void {
    if ('WARC/'.startsWith(this.unread.toString('latin1', 0, 'WARC/'.length))) return;
    if (this.count > 0) throw this.damaged('something other than a record comes next');
    const isArc = this.unread.toString('latin1', 0, USUAL_HEADER).startsWith('filedesc:');
    const advice = isArc ? 'Convert it with "warcio recompress".' : 'Unpack it first.';
    throw new InputError(`${this.name} is not a WARC file.`, advice);
  }

  private readBlock(open: OpenRecord): WarcRecord | undefined {
    const { fields, length, wanted, parts } = open;
    const part = this.unread.subarray(0, length - open.received);
    if (open.received < wanted) parts.push(part.subarray(0, wanted - open.received));
    this.unread = this.unread.subarray(part.length);
    open.received += part.length;
    if (open.received < length) return undefined;
    const block = parts.length === 1 && parts[0] ? parts[0] : Buffer.concat(parts);
    return { fields, block, isCut: block.length < length };
  }
}

/** The records in uncompressed bytes that hold only whole ones. */
export function unpackRecords(bytes: Buffer): WarcRecord[] {
  const parser = new WarcParser('it');
  const records = [...parser.push(bytes)];
  parser.end();
  return records;
}

/** The records of a WARC file, gzipped or not. */
export async function* recordsOf(
  name: string,
  bytes: AsyncIterable<Buffer>,
  bytesWanted: BytesWanted,
): AsyncIterable<WarcRecord> {
  const parser = new WarcParser(name, bytesWanted);
  try {
    for await (const piece of gunzipped(bytes)) yield* parser.push(piece);
  } catch (error) {
    const code = errorCode(error);
    if (code === 'Z_BUF_ERROR') throw parser.cutShort();
    throw code?.startsWith('Z_') ? parser.damaged(errorMessage(error)) : error;
  }
  parser.end();
}
