import { MAYBE_BREAK } from '../../model/document.js';
import { isText, numbersIn, type Call, type Operand } from './calls.js';
import { genericText } from './generic.js';

/**
 * Five groups of four: no move, then a move across, down, both, or to a place. The last two of a group space out
 * letters.
 */
const SHOWS = 'ABCDEFGHIJKLMNOPQRST';
// prettier-ignore
const LIGATURES: Readonly<Record<string, string>> = { '\x8b': 'ff', '\x8c': 'fi', '\x8d': 'fl', '\x8e': 'ffi', '\x8f': 'ffl', '\xad': '-' };
/** In points. Kerns are narrower, and spaces wider. */
const WIDEST_KERN = 1.3;

export function groffText(calls: Iterable<Call>): string {
  const figures: Call[] = [];
  const symbolFonts = new Map<Operand | undefined, boolean>();
  let text = '';
  let line = 0;
  let trailing = 0;
  let inFigure = false;
  let inSymbols = false;
  for (const call of calls) {
    const { operator, operands } = call;
    if (operator === 'PBEGIN' || operator === 'PEND') inFigure = operator === 'PBEGIN';
    if (inFigure) figures.push(call);
    // `/F3 10 /Symbol SF` selects a font and names it, and `F3` selects it again.
    if (operator === 'SF') symbolFonts.set(operands[0], operands[2] === '/Symbol' || operands[2] === '/ZapfDingbats');
    inSymbols = symbolFonts.get(operator === 'SF' ? operands[0] : `/${operator}`) ?? inSymbols;
    const kind = operator.length === 1 && !inFigure ? SHOWS.indexOf(operator) : -1;
    const at = operands.findIndex(isText);
    const shown = operands[at];
    if (kind < 0 || !isText(shown)) continue;
    const [first = 0, second = 0] = numbersIn(operands.slice(at));
    const group = Math.floor(kind / 4);
    if (group <= 1) text += trailing + first > WIDEST_KERN ? ' ' : '';
    else if (group < 4) text += group === 3 && first > WIDEST_KERN ? ' ' : MAYBE_BREAK;
    else text += second === line ? ' ' : '\n';
    if (group === 4) line = second;
    // groff saves a call by writing the space between two letters as their spacing.
    trailing = kind % 4 >= 2 ? (numbersIn(operands.slice(0, at)).at(-1) ?? 0) : 0;
    if (inSymbols) text += ' ';
    else text += trailing > WIDEST_KERN ? shown.text.split('').join(' ') : shown.text;
  }
  return `${text.replace(/[\x80-\x9f\xad]/g, (code) => LIGATURES[code] ?? ' ')}\n${genericText(figures)}`;
}
