/** A record of PowerPoint's stream, or of the drawings that all the old Office formats share. */
export interface OfficeRecord {
  readonly type: number;
  readonly instance: number;
  readonly isContainer: boolean;
  readonly data: Buffer;
  /** Whether it claims more bytes than there are. */
  readonly isCut: boolean;
  readonly end: number;
}

const HEADER_SIZE = 8;
export const SHAPE_PROPERTIES = 0xf00b;
const WORD_ART = 0xc0;
const PICTURE = 0x104;
const DESCRIPTION = 0x381;
const HAS_DATA = 0x8000;

export function recordAt(bytes: Buffer, at: number): OfficeRecord | undefined {
  if (at + HEADER_SIZE > bytes.length) return undefined;
  const options = bytes.readUInt16LE(at);
  const end = at + HEADER_SIZE + bytes.readUInt32LE(at + 4);
  const data = bytes.subarray(at + HEADER_SIZE, end);
  return {
    type: bytes.readUInt16LE(at + 2),
    instance: options >> 4,
    isContainer: (options & 15) === 15,
    data,
    isCut: end > bytes.length,
    end,
  };
}

export function* recordsIn(bytes: Buffer): Generator<OfficeRecord> {
  for (let record = recordAt(bytes, 0); record; record = recordAt(bytes, record.end)) yield record;
}

/** WordArt, and a picture's alternative text. Long values follow the list of properties, in its order. */
export function shapeTexts({ instance: count, data }: OfficeRecord): string[] {
  const texts = [];
  // PowerPoint describes other shapes by itself, with their kind and stale text.
  const shown = [WORD_ART];
  for (let i = 0, at = 6 * count; i < count && 6 * i + 6 <= data.length; i++) {
    const code = data.readUInt16LE(6 * i);
    const size = data.readUInt32LE(6 * i + 2);
    if ((code & 0x3fff) === PICTURE) shown.push(DESCRIPTION);
    if (!(code & HAS_DATA)) continue;
    if (shown.includes(code & 0x3fff)) texts.push(data.toString('utf16le', at, at + size).replaceAll('\0', ''));
    at += size;
  }
  return texts;
}

/** The texts of the shapes among a Word file's drawings. */
export function drawingTexts(bytes: Buffer): string[] {
  const texts = [];
  for (let at = 0, record = recordAt(bytes, 0); record; record = recordAt(bytes, at)) {
    if (record.type === SHAPE_PROPERTIES) texts.push(...shapeTexts(record));
    // One byte stands before each drawing, to say whether it belongs to the body or a header.
    if (record.type < 0xf000 || record.type > 0xf1ff) at += 1;
    else at = record.isContainer ? at + HEADER_SIZE : record.end;
  }
  return texts;
}
