// PowerPoint's binary format. No maintained library reads it, so this walks its records, inside the container that cfb
// opens.
import { inflateSync } from 'node:zlib';
import type { Storage } from '../containers/compound.js';
import { inflate } from '../containers/inflate.js';
import type { Context, PartialExtraction } from '../context.js';
import { embeddedText, lines } from '../office/text.js';
import { SHAPE_PROPERTIES, recordAt, recordsIn, shapeTexts, type OfficeRecord } from '../office/office-art.js';
import { Unreadable, shortfallOf } from '../shortfall.js';

// prettier-ignore
const RECORD = {
  document: 1000, documentAtom: 1001, listEntry: 1011, master: 1016, textHeader: 3999, wideText: 4000, narrowText: 4008, string: 4026,
  handout: 4041, footers: 4057, slideList: 4080, edit: 4085, object: 4113, tagData: 5003, directory: 6002, comment: 12000,
} as const;
const FREE_TEXT = 4;
const MASTER_LIST = 1;
const COMMENT_TEXT = 1;
const DEEPEST = 64;
const ENCRYPTED = 0xf3d1c4df;

/** Each save appends to the stream. The chain of edits tells which records are still in use, by their ids. */
function liveRecords(stream: Buffer, lastEdit: number): Map<number, OfficeRecord> | undefined {
  const live = new Map<number, OfficeRecord>();
  const seen = new Set<number>();
  for (let at = lastEdit; at !== 0;) {
    const edit = recordAt(stream, at);
    if (edit?.type !== RECORD.edit || edit.data.length < 16 || seen.has(at)) return undefined;
    seen.add(at);
    const directory = recordAt(stream, edit.data.readUInt32LE(12));
    if (directory?.type !== RECORD.directory) return undefined;
    const { data } = directory;
    for (let entry = 0; entry + 4 <= data.length;) {
      const first = data.readUInt32LE(entry) & 0xfffff;
      const count = data.readUInt32LE(entry) >>> 20;
      entry += 4;
      for (let id = first; id < first + count && entry + 4 <= data.length; id++, entry += 4) {
        const record = live.get(id) ?? recordAt(stream, data.readUInt32LE(entry));
        if (!record) return undefined;
        live.set(id, record);
      }
    }
    at = edit.data.readUInt32LE(8);
  }
  return live.size > 0 ? live : undefined;
}

class Slides {
  readonly texts: string[] = [];
  damaged = false;
  private kind = FREE_TEXT;

  /** Of a master, only free text shows on slides: the rest is "Click to edit". */
  visit(record: OfficeRecord, inMaster: boolean, parent = 0, depth = 0): void {
    const { type, instance, data } = record;
    if (record.isCut || depth > DEEPEST || (type === 0 && depth > 0)) this.damaged = true;
    if (type === RECORD.textHeader) this.kind = data[0] ?? FREE_TEXT;
    else if (type === RECORD.wideText || type === RECORD.narrowText) {
      if (!inMaster || this.kind === FREE_TEXT)
        this.texts.push(data.toString(type === RECORD.wideText ? 'utf16le' : 'latin1'));
    } else if (type === RECORD.string) {
      if (parent === RECORD.footers || (parent === RECORD.comment && instance === COMMENT_TEXT))
        this.texts.push(data.toString('utf16le'));
    } else if (type === SHAPE_PROPERTIES) this.texts.push(...shapeTexts(record));
    else if ((record.isContainer || type === RECORD.tagData) && depth <= DEEPEST) {
      const isMaster =
        inMaster ||
        type === RECORD.master ||
        type === RECORD.handout ||
        (type === RECORD.slideList && instance === MASTER_LIST);
      for (const child of recordsIn(data)) {
        // Tags may hold anything, so only their comments are read.
        if (type !== RECORD.tagData || child.type === RECORD.comment) this.visit(child, isMaster, type, depth + 1);
      }
    }
  }
}

/** The masters of notes and of title slides look like any other page, and are known only by their ids. */
function masterIds(records: Iterable<OfficeRecord>): number[] {
  const document = [...records].find(({ type }) => type === RECORD.document);
  return [...recordsIn(document?.data ?? Buffer.alloc(0))].flatMap(({ type, instance, data }) => {
    if (type === RECORD.documentAtom && data.length >= 28) return [data.readUInt32LE(24)];
    if (type !== RECORD.slideList || instance !== MASTER_LIST) return [];
    return [...recordsIn(data)].flatMap((entry) =>
      entry.type === RECORD.listEntry && entry.data.length >= 4 ? [entry.data.readUInt32LE(0)] : [],
    );
  });
}

function objectIn({ instance: isPacked, data }: OfficeRecord, { budget }: Context): Buffer[] {
  try {
    return [isPacked ? inflate(inflateSync, data.subarray(4), budget).bytes : data];
  } catch {
    return [];
  }
}

export async function readStorage(storage: Storage, stream: Buffer, context: Context): Promise<PartialExtraction> {
  const name = ['PP97_DUALSTORAGE/Current User', 'Current User'].find((candidate) => storage.has(candidate));
  const user = name ? storage.stream(name) : Buffer.alloc(0);
  const hasUser = user.length >= 20;
  if (storage.has('EncryptedSummary') || (hasUser && user.readUInt32LE(12) === ENCRYPTED))
    throw new Unreadable('encrypted');

  const live = hasUser ? liveRecords(stream, user.readUInt32LE(16)) : undefined;
  const records = live
    ? [...live].sort(([a], [b]) => a - b)
    : [...recordsIn(stream)].map((record) => [-1, record] as const);
  const masters = masterIds(live?.values() ?? []);
  const slides = new Slides();
  for (const [id, record] of records) slides.visit(record, masters.includes(id));
  const objects = records.flatMap(([, record]) => (record.type === RECORD.object ? objectIn(record, context) : []));
  // A star stands for a slide's number or date.
  const text = lines(slides.texts.filter((piece) => piece !== '*')).replace(/[\r\v]/g, '\n');
  const why = live
    ? slides.damaged && shortfallOf('damaged', 'a record is cut short or blank')
    : shortfallOf('partly-read', 'its list of slides cannot be read');
  return { text: lines(text, await embeddedText(objects, context)), ...why };
}
