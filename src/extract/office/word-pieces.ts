/** A stretch of a Word document's text, and where its stream keeps it. */
export interface Piece {
  readonly start: number;
  readonly end: number;
  readonly wide: boolean;
}

const FORMATTING = 1;
const PIECE_TABLE = 2;
const NARROW = 0x40000000;

/** The pieces in reading order. After a fast save they lie in any order, among text that was deleted. */
export function piecesIn(table: Buffer, width: 'flagged' | 'narrow' | 'wide'): Piece[] {
  let at = 0;
  while (table[at] === FORMATTING) at += 3 + table.readUInt16LE(at + 1);
  if (table[at] !== PIECE_TABLE) throw new Error('its table of text pieces is missing');
  const list = table.subarray(at + 5, at + 5 + table.readUInt32LE(at + 1));
  const count = Math.floor((list.length - 4) / 12);
  return Array.from({ length: count }, (_, i) => {
    const characters = list.readUInt32LE(4 * i + 4) - list.readUInt32LE(4 * i);
    const place = list.readUInt32LE(4 * (count + 1) + 8 * i + 2);
    const halved = width === 'flagged' && (place & NARROW) !== 0;
    const start = halved ? (place - NARROW) / 2 : place;
    const wide = width !== 'narrow' && !halved;
    if (characters < 0) throw new Error('its text pieces are out of order');
    return { start, end: start + characters * (wide ? 2 : 1), wide };
  });
}

const PAGE = 512;
const DELETED = 0x0800;
const RAISED = 0x2a48;
/** A property's operand size, by the top three bits of its code. Size 0 is given in the next byte. */
const OPERAND_SIZES = [1, 1, 2, 4, 2, 2, 0, 3];

function isSet(properties: Buffer, wanted: number): boolean {
  for (let at = 0; at + 3 <= properties.length;) {
    const code = properties.readUInt16LE(at);
    const operand = properties.readUInt8(at + 2);
    if (code === wanted) return (operand & 0x7f) !== 0;
    at += 2 + (OPERAND_SIZES[code >> 13] || 1 + operand);
  }
  return false;
}

export interface Marks {
  /** For each byte of the stream, whether a tracked change deleted it. */
  readonly deleted: Uint8Array;
  /** Where raised or lowered text starts and ends. */
  readonly shifts: ReadonlySet<number>;
}

/** What Word 97's character formatting does to the text. `bins` lists the pages of the stream that hold it. */
export function marksIn(stream: Buffer, bins: Buffer): Marks {
  const deleted = new Uint8Array(stream.length);
  const shifts = new Set<number>();
  const count = Math.floor((bins.length - 4) / 8);
  for (let bin = 0; bin < count; bin++) {
    const start = PAGE * bins.readUInt32LE(4 * (count + 1 + bin));
    const page = stream.subarray(start, start + PAGE);
    const runs = Math.min(page[PAGE - 1] ?? 0, 101);
    for (let run = 0; run < runs; run++) {
      const at = 2 * page.readUInt8(4 * (runs + 1) + run);
      const properties = page.subarray(at + 1, at === 0 ? 0 : at + 1 + page.readUInt8(at));
      const from = page.readUInt32LE(4 * run);
      const to = page.readUInt32LE(4 * run + 4);
      if (isSet(properties, DELETED)) deleted.fill(1, from, to);
      if (isSet(properties, RAISED)) shifts.add(from).add(to);
    }
  }
  return { deleted, shifts };
}
