import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { printable } from '../../system/printable.js';
import type { Canvas, Chart, Figure, LegendEntry, Swatch } from '../model.js';
import { FONT, FONT_SIZE, NARROW, WIDE, textWidth } from './theme.js';

/** The little of the DOM that is used here. */
interface Drawn {
  readonly localName: string;
  readonly nodeType: number;
  readonly textContent: string;
  readonly attributes: Iterable<{ name: string; value: string }>;
  readonly childNodes: Iterable<Drawn>;
  getAttribute(name: string): string;
}

const TEXT_NODE = 3;
const GUTTER = WIDE - 2 * NARROW;

const escaped = (text: string): string =>
  printable(text)
    .replace(/[\ufffe\uffff]/g, '')
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

// linkedom writes HTML, which leaves `&` and `<` in attributes. A figure's file must be XML.
function serialised(node: Drawn): string {
  if (node.nodeType === TEXT_NODE) return escaped(node.textContent);
  // The page's own style sheet is the only one that its security policy allows.
  if (node.localName === 'style') return '';
  const attributes = [...node.attributes].map(({ name, value }) =>
    name.endsWith('href')
      ? ` href="${escaped(value)}"`
      : ` ${name}="${escaped(value.replace(/(\.\d\d)\d{3,}/g, '$1'))}"`,
  );
  return `<${node.localName}${attributes.join('')}>${contentOf(node)}</${node.localName}>`;
}

const contentOf = (node: Drawn): string => [...node.childNodes].map(serialised).join('');

function drawn(chart: Chart, width: number, link: Canvas['link']): { content: string; height: number } {
  const { document } = parseHTML('<html></html>') as unknown as Pick<Plot.PlotOptions, 'document'>;
  const svg = Plot.plot({ ...chart.draw({ Plot, width, link }), width, document }) as unknown as Drawn;
  return { content: `<g text-anchor="middle">${contentOf(svg)}</g>`, height: Number(svg.getAttribute('height')) };
}

const frame = (width: number, height: number): string =>
  `width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" fill="currentColor" font-size="${FONT_SIZE}"`;

/** A chart to set in a page. */
export function chartSvg(chart: Chart, label: string, width: number, link: Canvas['link']): string {
  const { content, height } = drawn(chart, width, link);
  return `<svg ${frame(width, height)} role="group" aria-label="${escaped(label)}">${content}</svg>`;
}

const SWATCHES: Readonly<Record<Swatch, (colour: string) => string>> = {
  fill: (colour) => `<rect x="1" y="1" width="12" height="12" rx="2" fill="${colour}"/>`,
  outline: (colour) =>
    `<rect x="1.5" y="1.5" width="11" height="11" fill="${colour}" fill-opacity=".15" stroke="${colour}"/>`,
  line: (colour) => `<path d="M0 7h14" stroke="${colour}" stroke-width="2"/>`,
  dot: (colour) => `<circle cx="7" cy="7" r="5" fill="${colour}"/>`,
  ring: (colour) => `<circle cx="7" cy="7" r="4" fill="none" stroke="${colour}" stroke-width="1.5"/>`,
  triangle: (colour) => `<path d="M7 1.5l6 11H1z" fill="none" stroke="${colour}" stroke-width="1.2"/>`,
  diamond: (colour) => `<path d="M7 1l6 6-6 6-6-6z" fill="none" stroke="${colour}" stroke-width="1.2"/>`,
  cross: (colour) => `<path d="M2 2l10 10M12 2L2 12" stroke="${colour}" stroke-width="1.2"/>`,
};

const swatchOf = ({ colour, swatch = 'fill' }: LegendEntry): string => SWATCHES[swatch](escaped(colour));

export const swatchSvg = (entry: LegendEntry): string =>
  `<svg width="14" height="14" viewBox="0 0 14 14" aria-hidden="true">${swatchOf(entry)}</svg>`;

const moved = (x: number, y: number, content: string): string => `<g transform="translate(${x},${y})">${content}</g>`;

/** A whole figure as a file: black on white, with its legend and without its caption, as journals want it. */
export function figureSvg({ title, legend = [], charts }: Figure): string {
  const parts: string[] = [];
  let x = 8;
  let y = 8;
  for (const entry of legend) {
    const width = Math.round(textWidth(entry.label)) + 36;
    if (x + width > WIDE) {
      x = 8;
      y += 22;
    }
    parts.push(moved(x, y, `${swatchOf(entry)}<text x="20" y="11">${escaped(entry.label)}</text>`));
    x += width;
  }
  let bottom = legend.length > 0 ? y + 26 : 0;
  charts.forEach((chart, place) => {
    if (place % 2 === 0) y = bottom;
    const { content, height } = drawn(chart, charts.length > 1 ? NARROW : WIDE, () => undefined);
    const heading =
      chart.title === undefined ? '' : `<text x="8" y="16" font-weight="600">${escaped(chart.title)}</text>`;
    const top = heading ? 20 : 0;
    parts.push(moved((place % 2) * (NARROW + GUTTER), y, heading + moved(0, top, content)));
    bottom = Math.max(bottom, y + top + height + 8);
  });
  return (
    `<svg xmlns="http://www.w3.org/2000/svg" ${frame(WIDE, bottom)} color="#1b1f24" font-family="${FONT}">` +
    `<title>${escaped(title)}</title><rect width="100%" height="100%" fill="#fff"/>${parts.join('')}</svg>\n`
  );
}
