// A spreadsheet runs a cell that starts with one of these, in either width. Apostrophes that were there already are
// counted in, so that the escape can always be undone.
const FORMULA = /^'*\s*[=+\-@＝＋－＠\t\r]/;

/** Text for a CSV cell, with an apostrophe before anything that a spreadsheet would run. */
export const escapeFormula = (text: string): string => (FORMULA.test(text) ? `'${text}` : text);

export const unescapeFormula = (text: string): string =>
  text.startsWith("'") && FORMULA.test(text) ? text.slice(1) : text;
