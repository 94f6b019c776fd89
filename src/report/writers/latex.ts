import { plain, type Sentence } from '../../analysis/wording.js';
import { printable } from '../../system/printable.js';
import type { Grid, Report } from '../model.js';

/** Makes what follows smaller if it is wider than the page. */
const FIT = String.raw`\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}`;
/** A column of words that is longer than this has its lines broken. */
const LONGEST_UNBROKEN = 40;

// prettier-ignore
const COMMANDS: Readonly<Record<string, string>> = {
  '\\': '\\textbackslash{}', '~': '\\textasciitilde{}', '^': '\\textasciicircum{}', '<': '\\textless{}',
  '>': '\\textgreater{}', '|': '\\textbar{}', '"': "''", '[': '{[}', ']': '{]}', '*': '{*}',
  '–': '--', '−': '$-$', '†': '\\dag{}', '‡': '\\ddag{}', '±': '$\\pm$', '×': '$\\times$', '≥': '$\\geq$',
  '≤': '$\\leq$', '≈': '$\\approx$', '→': '$\\to$', '‹': '`', '›': "'", '\ufffd': '?',
};

/** Text that LaTeX prints as it is. After the end of a row, it would take `[` and `*` for options. */
const escaped = (sentence: Sentence): string =>
  Array.from(printable(plain(sentence)), (character) =>
    /[#$%&_{}]/.test(character) ? `\\${character}` : (COMMANDS[character] ?? character),
  ).join('');

function table({ title, note, head, rows, labels = 1 }: Grid): string {
  const widths = head.map((_, place) => Math.max(...[head, ...rows].map((row) => plain(row[place] ?? '').length)));
  const columns = widths.map((width, place) => {
    if (place >= labels) return 'r';
    return width > LONGEST_UNBROKEN ? 'p{0.45\\linewidth}' : 'l';
  });
  const line = (cells: readonly Sentence[]): string =>
    `${head.map((_, place) => escaped(cells[place] ?? '')).join(' & ')} \\\\`;
  const tabular = [
    `\\begin{tabular}{${columns.join('')}}`,
    '\\toprule',
    line(head),
    '\\midrule',
    ...rows.map(line),
    '\\bottomrule',
    '\\end{tabular}',
  ].join('\n');
  return [
    '\\begin{table}[htbp]',
    '\\centering\\small',
    `\\caption{${escaped(title)}}`,
    `${FIT}{${tabular}}`,
    ...(note ? [`\\par\\smallskip\\footnotesize ${escaped(note)}`] : []),
    '\\end{table}',
  ].join('\n');
}

/** The report's tables, to copy or `\input` into a paper. */
export function writeLatex({ title, extent, sections }: Report): string {
  const grids = sections.flatMap(({ blocks }) => blocks.filter((block) => block.kind === 'grid'));
  const opening = `% ${printable(`${title}: ${extent}`)}\n% These tables need \\usepackage{booktabs,graphicx}.`;
  return `${[opening, ...grids.map(table)].join('\n\n')}\n`;
}
