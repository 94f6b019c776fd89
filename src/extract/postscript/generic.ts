import { MAYBE_BREAK } from '../../model/document.js';
import { decodeAs } from '../charset.js';
import { isText, numbersIn, type Call, type Operand } from './calls.js';

/** Operators that take a string and do not show it. */
const NOT_SHOWING = new Set(
  `def put get print = == findfont selectfont findresource cvn cvx cvs cvi cvr eq ne gt ge lt le search anchorsearch file run
   status exec pop dup exch readonly length stringwidth forall pdfmark setjob store setpagedevice defineresource copy
   putinterval getinterval readstring readline readhexstring flush null ifelse if known where index roll`.split(/\s+/),
);
const FONT_NAME =
  /^(?:Times|Helvetica|Courier|Arial|Palatino|AvantGarde|Bookman|NewCenturySchlbk|Nimbus\w+|Zapf\w+)(?:-\w+|MT)$/;
/** Plan 9's troff has a font for each page of Unicode. */
const UNICODE_PAGE = /^\/\w+Unicode([\da-f]{2})$/i;

interface Run {
  readonly text: string;
  /** How far down the page it is, where that is known. */
  readonly line?: number;
  /** AT&T's troff places each word by itself. */
  readonly isWord: boolean;
}

/** A string after a name is a setting. One before two numbers and a flag is gnuplot's way to name a font. */
function isShown(operands: readonly Operand[], at: number): boolean {
  const before = operands[at - 1];
  const flag = operands[at + 3];
  return !(typeof before === 'string' && before.startsWith('/')) && flag !== 'true' && flag !== 'false';
}

function decoded(bytes: string, charset: string, page: number): string {
  if (page > 0) return bytes.replace(/[^]/g, (byte) => String.fromCharCode(256 * page + byte.charCodeAt(0)));
  if (!/[\x80-\xff]/.test(bytes)) return bytes;
  // Adobe's standard encoding has its two ligatures where Latin-1 has signs that never stand before a letter.
  const joined =
    charset === 'macintosh' ? bytes : bytes.replace(/\xae(?=[a-z])/g, 'fi').replace(/\xaf(?=[a-z])/g, 'fl');
  return decodeAs(Buffer.from(joined, 'latin1'), charset).replaceAll('\xad', '-');
}

function runsIn(calls: Iterable<Call>, charset: string): Run[] {
  const runs: Run[] = [];
  let line: number | undefined;
  let page = 0;
  for (const { operator, operands } of calls) {
    const last = operands.findLastIndex(isText);
    if (last < 0) {
      const font = operands.at(-1);
      if (operator === 'f' && typeof font === 'string') page = Number.parseInt(UNICODE_PAGE.exec(font)?.[1] ?? '0', 16);
      const [x, y, more] = numbersIn(operands);
      // A move with no rise is relative, and stays on its line.
      if (x !== undefined && y && more === undefined) line = y;
      continue;
    }
    if (NOT_SHOWING.has(operator)) continue;
    const before = numbersIn(operands.slice(0, last));
    const after = numbersIn(operands.slice(last));
    if (after.length === 2 || after.length === 4) line = after.at(-1);
    else if (before.length >= 2 && (before[0] ?? 0) > 9 && (before[1] ?? 0) > 9 && !isText(operands[0]))
      line = before[1];
    operands.forEach((operand, at) => {
      if (!isText(operand) || !isShown(operands, at) || FONT_NAME.test(operand.text)) return;
      if (operand.isHex && !/^(?=.*[aeiou])[a-zA-Z ,.'-]+$/.test(operand.text)) return;
      const text = decoded(operand.text, charset, page);
      // Subset fonts and images use codes that are no letters.
      if ((text.match(/[\0-\x08\x0e-\x1f]/g)?.length ?? 0) <= text.length / 8)
        runs.push({ text, line, isWord: operator === 'w' && after.length === 2 });
    });
  }
  return runs;
}

/**
 * The strings that any program shows. Without its fonts' widths, a gap between two on one line may or may not be a
 * space.
 */
export function genericText(calls: Iterable<Call>, charset = 'windows-1252'): string {
  return runsIn(calls, charset)
    .map(({ text, line, isWord }, i, runs) => {
      if (line !== runs[i - 1]?.line) return `\n${text}`;
      return (isWord ? ' ' : MAYBE_BREAK) + text;
    })
    .join('');
}
