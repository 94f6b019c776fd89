import type { Body } from '../../model/document.js';
import { ZEROS, bufferOf } from '../bytes.js';
import { decodeAs } from '../charset.js';
import type { Storage } from '../containers/compound.js';
import type { PartialExtraction } from '../context.js';
import { readCells, withoutCodes } from '../office/cells.js';
import { codePageCharset } from '../office/code-pages.js';
import { lines } from '../office/text.js';
import { Unreadable, shortfallOf } from '../shortfall.js';
import { supplemented } from '../supplement.js';

// prettier-ignore
const RECORD = {
  end: 0x0a, header: 0x14, footer: 0x15, password: 0x2f, more: 0x3c, codePage: 0x42, sheet: 0x85, strings: 0xfc,
  textBox: 0x1b6, chartText: 0x100d,
} as const;

/** Excel 97's string: a flag for wide characters, then the characters. */
const flagged = (data: Buffer): string => data.toString((data[0] ?? 0) & 1 ? 'utf16le' : 'latin1', 1);

/** What SheetJS leaves out: page headers and footers, text boxes and the words of charts. */
function readDrawn(stream: Buffer): { texts: string[]; ended: boolean } {
  const texts: string[] = [];
  const isExcel97 = stream.readUInt16LE(4) === 0x600;
  let charset = 'windows-1252';
  let charactersLeft = 0;
  let last = 0;
  let lastEnd = 0;
  // A workbook is a run of parts, of which the first lists the sheets.
  let partsLeft = 1;
  for (let at = 0; at + 4 <= stream.length; at += 4 + stream.readUInt16LE(at + 2)) {
    const type = stream.readUInt16LE(at);
    const data = stream.subarray(at + 4, at + 4 + stream.readUInt16LE(at + 2));
    // Zeros may pad the end, but no record follows them.
    if (type !== 0 && at > lastEnd + 32) break;
    if (type !== 0) {
      last = type;
      lastEnd = at + 4 + data.length;
    }
    if (type === RECORD.strings && data.includes(ZEROS)) return { texts, ended: false };
    if (type === RECORD.sheet) partsLeft++;
    if (type === RECORD.end) partsLeft--;
    if (type === RECORD.password) throw new Unreadable('encrypted');
    if (data.length < 2) continue;
    if (type === RECORD.codePage) charset = codePageCharset(data.readUInt16LE(0));
    else if (type === RECORD.header || type === RECORD.footer) {
      texts.push(withoutCodes(isExcel97 ? flagged(data.subarray(2)) : decodeAs(data.subarray(1), charset)));
    } else if (type === RECORD.chartText) {
      texts.push(isExcel97 ? flagged(data.subarray(3)) : decodeAs(data.subarray(3), charset));
    } else if (type === RECORD.textBox && data.length >= 12) {
      charactersLeft = data.readUInt16LE(10);
      texts.push('');
    } else if (type === RECORD.more && charactersLeft > 0) {
      const piece = flagged(data).slice(0, charactersLeft);
      charactersLeft -= piece.length;
      texts.push(texts.pop() + piece);
    }
  }
  return { texts, ended: last === RECORD.end && partsLeft <= 0 };
}

export function read({ bytes }: Body): PartialExtraction {
  const stream = bufferOf(bytes);
  const { texts, ended } = readDrawn(stream);
  const cells = readCells(stream);
  return {
    ...cells,
    text: supplemented(cells.text, lines(texts)),
    ...(ended ? {} : shortfallOf('damaged', 'the workbook is cut short or partly blank')),
  };
}

export const readStorage = (_: Storage, stream: Buffer): PartialExtraction => read({ bytes: stream });
