import { InputError, errorCode, errorMessage } from '../../system/errors.js';
import { counted } from '../../system/printable.js';
import { ByteReader } from './byte-reader.js';
import { gunzipped } from './gunzip.js';

const LONGEST_HEADER = 1 << 20;
const CUT_SHORT = 'is cut short';

/** A record that another tool wrote. */
export interface ForeignRecord {
  /** By name, in lower case. */
  readonly fields: ReadonlyMap<string, string>;
  readonly block: Buffer;
  /** Whether `block` is only its beginning. */
  readonly isCut: boolean;
}

/** A file that cannot be read past some point. */
export class DamagedWarc extends InputError {}

/** A file that ends early. Unlike other damage, this casts no doubt on the last record before it. */
export class ShortWarc extends DamagedWarc {}

function fieldsOf(lines: readonly string[]): Map<string, string> {
  return new Map(
    lines.map((line) => {
      const colon = line.indexOf(':');
      return [line.slice(0, colon).trim().toLowerCase(), line.slice(colon + 1).trim()];
    }),
  );
}

/** The records of a WARC file, gzipped or not. `keep` says how many bytes of a block are wanted: the rest never enters memory. */
export async function* recordsOf(
  name: string,
  bytes: AsyncIterable<Buffer>,
  keep: (fields: ForeignRecord['fields'], length: number) => number,
): AsyncIterable<ForeignRecord> {
  const reader = new ByteReader(gunzipped(bytes));
  let count = 0;
  const damaged = (how: string): DamagedWarc =>
    new (how === CUT_SHORT ? ShortWarc : DamagedWarc)(
      `${name} ${how} after ${counted(count, 'whole record')}.`,
      'Nothing was stored. Copy the file again, or add --salvage to import what comes before the damage.',
    );
  try {
    while (await reader.skipBlank()) {
      const { text, whole } = await reader.paragraph(LONGEST_HEADER);
      const [version = '', ...lines] = text.replace(/\r?\n[ \t]+/g, ' ').split(/\r?\n/);
      if (!version.startsWith('WARC/'.slice(0, version.length))) {
        if (count > 0) throw damaged('is damaged: something other than a record comes');
        const advice = text.startsWith('filedesc:') ? 'Convert it with "warcio recompress".' : 'Unpack it first.';
        throw new InputError(`${name} is not a WARC file.`, advice);
      }
      if (!whole) throw damaged(text.length < LONGEST_HEADER ? CUT_SHORT : 'is damaged: a header has no end');
      const fields = fieldsOf(lines);
      if (!/^\d{1,15}$/.test(fields.get('content-length') ?? '')) throw damaged('is damaged: a record has no length');
      const length = Number(fields.get('content-length'));
      const block = await reader.take(length, keep(fields, length));
      if (!block) throw damaged(CUT_SHORT);
      count += 1;
      yield { fields, block, isCut: block.length < length };
    }
  } catch (error) {
    const code = errorCode(error) ?? '';
    if (!code.startsWith('Z_')) throw error;
    throw damaged(code === 'Z_BUF_ERROR' ? CUT_SHORT : `is damaged (${errorMessage(error)})`);
  } finally {
    await reader.close();
  }
}
