import { MAYBE_BREAK } from '../../model/document.js';
import { fromTexCodes } from '../tex-fonts.js';
import { isText, numbersIn, type Call } from './calls.js';
import { genericText } from './generic.js';

/** These show a string, then move by the last space's width plus -4 to 4 dots. */
const BY_LAST_SPACE = 'cdefghijk';
/** These show a string, then move by -4 to 4 dots. */
const BY_KERN = 'lmnopqrst';

/** dvips writes no spaces, only moves. A move is a space if it is wider than any kern. */
export function dvipsText(calls: Iterable<Call>): string {
  const figures: Call[] = [];
  let text = '';
  let resolution = 300;
  let space = 0;
  let line = 0;
  let inFigure = false;
  const move = (dots: number): string => (dots > resolution / 55 ? ' ' : '');
  for (const call of calls) {
    const { operator, operands } = call;
    if (operator === '@beginspecial' || operator === '@endspecial') inFigure = operator === '@beginspecial';
    if (inFigure) {
      figures.push(call);
      continue;
    }
    const numbers = numbersIn(operands);
    const last = numbers.at(-1) ?? 0;
    if (operator === '@start') resolution = numbers.length >= 5 ? last : resolution;
    if (operator === 'eop') text += '\n';
    if (operator.length > 1) continue;
    const shown = operands.find(isText)?.text.replaceAll('\n', ' ') ?? '';
    if (operator === 'b') text += shown + move((space = last));
    else if (BY_LAST_SPACE.includes(operator)) text += shown + move((space += BY_LAST_SPACE.indexOf(operator) - 4));
    else if (BY_KERN.includes(operator)) text += shown;
    else if (operator === 'w') text += move(last);
    else if (operator === 'x') text += MAYBE_BREAK;
    else if (operator === 'a' || operator === 'y') {
      text += shown + (Math.abs(last - line) > resolution / 12 ? '\n' : MAYBE_BREAK);
      line = last;
    }
  }
  // An accent is followed by a move back to its letter.
  const plain = fromTexCodes(text.replace(new RegExp(`([\\x12-\\x14\\x18\\x7f])[ ${MAYBE_BREAK}]+`, 'g'), '$1'));
  return `${plain}\n${genericText(figures)}`;
}
