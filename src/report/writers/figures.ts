import { csvOf } from '../../sheets/writers/csv.js';
import { figureSvg } from '../charts/svg.js';
import { figuresOf, type Report } from '../model.js';

/** Each figure as an SVG file, with its numbers in a CSV file of the same name. */
export function* figureFiles(report: Report): Iterable<{ name: string; content: string }> {
  for (const figure of figuresOf(report)) {
    yield { name: `${figure.id}.svg`, content: figureSvg(figure) };
    yield { name: `${figure.id}.csv`, content: csvOf(figure.data) };
  }
}
