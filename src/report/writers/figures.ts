import { stringify } from 'csv-stringify/sync';
import { escapeFormula } from '../../sheets/formulas.js';
import { figureSvg } from '../charts/svg.js';
import type { Report } from '../model.js';
import { figuresOf } from './outline.js';

/** Each figure as an SVG file, with its numbers in a CSV file of the same name. */
export function* figureFiles(report: Report): Iterable<{ name: string; content: string }> {
  for (const figure of figuresOf(report)) {
    yield { name: `${figure.id}.svg`, content: figureSvg(figure) };
    const content = stringify([...figure.data], {
      header: true,
      cast: { string: escapeFormula, boolean: String },
      quoted_match: /\r/,
    });
    yield { name: `${figure.id}.csv`, content };
  }
}
