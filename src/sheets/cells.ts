import { addressOf, adviceOnAddress } from './address.js';
import { faultAt, keyword, quoted, type Place } from './grid.js';

const ABSENT = new Set(['', 'NA', 'N/A', 'n/a', '#N/A', 'NaN', 'nan', 'null', 'NULL', 'None', 'none', '-', '–']);

/** Whether a cell is empty, or says so as R, pandas and people do. */
export const isAbsent = (cell: string): boolean => ABSENT.has(cell);

export function addressAt(place: Place, heading: string, cell: string): string {
  const url = addressOf(cell);
  if (url) return url;
  const message = cell === '' ? `its ${heading} is empty.` : `${quoted(cell)} is not an http or https address.`;
  const advice = 'Write one whole address, such as https://example.org/page, or remove the row.';
  throw faultAt(place, message, adviceOnAddress(cell, advice));
}

/** The one of `choices` that a cell means, whatever its case and punctuation. */
export function choiceAt<Choice extends string>(
  place: Place,
  heading: string,
  cell: string,
  choices: readonly Choice[],
): Choice {
  const choice = choices.find((each) => each === cell) ?? choices.find((each) => keyword(each) === keyword(cell));
  if (choice) return choice;
  const message = cell === '' ? `its ${heading} is empty.` : `its ${heading} cannot be ${quoted(cell)}.`;
  throw faultAt(place, message, `Write one of: ${choices.join(', ')}.`);
}

/** A round's label. A year may have been saved as a number: 2024.0, 2,024 or 2.024E+03. */
export function labelIn(cell: string): string {
  if (/^[\w-]*$/.test(cell)) return cell;
  const year = /^([12])[,. ']?(\d{3})(?:[.,]0+|0*e\+?0*3)?$/i.exec(cell.normalize('NFKC'));
  return year ? `${year[1]}${year[2]}` : cell;
}
