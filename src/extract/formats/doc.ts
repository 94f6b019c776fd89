// Word's binary format, read by our own code. word-extractor, the only library (last released in 2021), refuses Word 95
// and older, and does not report damage. It gave text for 30 of Apache Tika's 40 test files.
import { MAYBE_BREAK, type Body, type Shortfall } from '../../model/document.js';
import { ZEROS, bufferOf } from '../bytes.js';
import { decodeAs, decodeLegacy } from '../charset.js';
import type { Storage } from '../containers/compound.js';
import type { PartialExtraction } from '../context.js';
import { codePageCharset, languageCodePage } from '../office/code-pages.js';
import { lines, rubyIn } from '../office/text.js';
import { drawingTexts } from '../office/office-art.js';
import { marksIn, piecesIn, type Marks, type Piece } from '../office/word-pieces.js';
import { PARTLY_BLANK, Unreadable, shortfallOf } from '../shortfall.js';

/** Places in the header of a Word stream. Those of tables give a start and then a length. */
// prettier-ignore
const AT = {
  version: 2, language: 6, flags: 10, charset: 20, textStart: 24, textEnd: 28,
  formatting: 0xfa, pieces: 0x1a2, drawings: 0x22a, word6Pieces: 0x160,
} as const;
const FLAG = { fastSaved: 0x4, encrypted: 0x100, secondTable: 0x200, extended: 0x1000 } as const;
const WORD_6 = 101;
const WORD_97 = 106;
const MAC_CHARSET = 256;

/** A field is an instruction and then a result, of which only the result is shown. */
function withoutInstructions(raw: string): string {
  const shown: string[] = [];
  const readings: string[] = [];
  // For each open field, its instruction so far, or nothing once its result has begun.
  const fields: (string | undefined)[] = [];
  for (const part of raw.split(/([\x13-\x15])/)) {
    if (part === '\x13') fields.push('');
    else if (part === '\x14') fields.splice(-1, 1, undefined);
    else if (part === '\x15') {
      const ruby = rubyIn(fields.pop() ?? '');
      if (ruby) shown.push(ruby.base);
      if (ruby) readings.push(ruby.reading);
    } else {
      const open = fields.findLastIndex((field) => field !== undefined);
      if (open < 0) shown.push(part);
      else fields[open] += part;
    }
  }
  // A field that never ends must not hide the rest.
  return lines(
    shown.join(''),
    fields.map((field) => field ?? ''),
    readings,
  );
}

const plain = (raw: string): string =>
  withoutInstructions(raw)
    .replace(/[\r\x07\x0b\x0c\x0e]+/g, '\n')
    .replaceAll('\x1e', '-')
    .replaceAll('\x02', MAYBE_BREAK)
    .replace(/[\0-\x08\x0f-\x1f]/g, '');

function pieceText(stream: Buffer, { start, end, wide }: Piece, { deleted, shifts }: Marks): string {
  const characters = decodeAs(stream.subarray(start, end), wide ? 'utf-16le' : 'windows-1252').split('');
  const place = (i: number): number => start + i * (wide ? 2 : 1);
  return characters
    .map((unit, i) => (deleted[place(i)] ? '' : shifts.has(place(i)) ? MAYBE_BREAK + unit : unit))
    .join('');
}

const tableAt = (header: Buffer, tables: Buffer, at: number): Buffer =>
  tables.subarray(header.readUInt32LE(at)).subarray(0, header.readUInt32LE(at + 4));

function shortfallIn(stream: Buffer, pieces: readonly Piece[]): Shortfall {
  if (pieces.some(({ end }) => end > stream.length)) return shortfallOf('damaged', 'the text ends early');
  return pieces.some(({ start, end }) => stream.subarray(start, end).includes(ZEROS)) ? PARTLY_BLANK : {};
}

/** Word 95 and older kept text in the code page of its font. */
function readOld(stream: Buffer): PartialExtraction {
  const flags = stream.readUInt16LE(AT.flags);
  const fastSaved = (flags & FLAG.fastSaved) !== 0;
  const hasPieces = fastSaved && stream.readUInt16LE(AT.version) >= WORD_6;
  const pieces = hasPieces
    ? piecesIn(tableAt(stream, stream, AT.word6Pieces), 'narrow')
    : [{ start: stream.readUInt32LE(AT.textStart), end: stream.readUInt32LE(AT.textEnd), wide: false }];
  const bytes = Buffer.concat(pieces.map(({ start, end }) => stream.subarray(start, end)));
  const isMac = stream.readUInt16LE(AT.charset) === MAC_CHARSET;
  const { text, charset } = decodeLegacy(
    bytes,
    isMac ? 'macintosh' : codePageCharset(languageCodePage(stream.readUInt16LE(AT.language))),
  );
  // Far Eastern versions mix characters of one and two bytes by rules of their own.
  const doubtful = (fastSaved && !hasPieces) || (flags & FLAG.extended) !== 0;
  return {
    text: plain(text),
    charset,
    ...(doubtful ? shortfallOf('partly-read', 'an early Word format') : shortfallIn(stream, pieces)),
  };
}

function requireOpen(stream: Buffer): void {
  if (stream.readUInt16LE(AT.flags) & FLAG.encrypted) throw new Unreadable('encrypted');
}

/** Word 1 and 2, whose file is the bare stream. */
export function read({ bytes }: Body): PartialExtraction {
  requireOpen(bufferOf(bytes));
  return readOld(bufferOf(bytes));
}

/** The pieces hold every story in turn: body, notes, headers and footers, comments and text boxes. */
export function readStorage(storage: Storage, stream: Buffer): PartialExtraction {
  requireOpen(stream);
  if (stream.readUInt16LE(AT.version) < WORD_97) return readOld(stream);
  const tables = storage.stream(stream.readUInt16LE(AT.flags) & FLAG.secondTable ? '1Table' : '0Table');
  const pieces = piecesIn(tableAt(stream, tables, AT.pieces), 'flagged');
  const marks = marksIn(stream, tableAt(stream, tables, AT.formatting));
  const text = plain(pieces.map((piece) => pieceText(stream, piece, marks)).join(''));
  return { text: lines(text, drawingTexts(tableAt(stream, tables, AT.drawings))), ...shortfallIn(stream, pieces) };
}
