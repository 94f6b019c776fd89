import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { printable } from '../../system/printable.js';
import type { Canvas, Chart, Figure, LegendEntry, Swatch } from '../model.js';
import { TEXTURE_DEFINITIONS, dashOf, fillOf } from './textures.js';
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

/** What a group of Plot's draws, where that gets a texture. Plot names each group after its mark. */
type Textured = 'areas' | 'lines' | undefined;

function texturedIn(group: Drawn): Textured {
  const mark = group.getAttribute('aria-label');
  if (mark === 'rect' || mark === 'bar') return 'areas';
  if (group.getAttribute('class') === 'line-key') return 'lines';
  // A line that is dotted already says something else by that.
  return (mark === 'line' || mark === 'link') && !group.getAttribute('stroke-dasharray') ? 'lines' : undefined;
}

function attribute(name: string, value: string, textured: Textured): string {
  if (name.endsWith('href')) return ` href="${escaped(value)}"`;
  const dash = name === 'stroke' && textured === 'lines' ? dashOf(value) : '';
  return ` ${name}="${escaped(value.replace(/(\.\d\d)\d{3,}/g, '$1'))}"${dash}`;
}

function rectsIn(node: Drawn): Drawn[] {
  return node.localName === 'rect' ? [node] : [...node.childNodes].flatMap(rectsIn);
}

/**
 * One shape for each colour, laid over all of a group's rectangles. With a texture in each rectangle, Chromium could
 * not print a report of 60 rounds in 100 seconds.
 */
function texturesOver(group: Drawn): string {
  const outlines = new Map<string, string>();
  for (const rect of rectsIn(group)) {
    const colour = rect.getAttribute('fill') || group.getAttribute('fill');
    if (fillOf(colour) === colour) continue;
    const at = (name: string): number => Number(Number(rect.getAttribute(name)).toFixed(2));
    const outline = `M${at('x')} ${at('y')}h${at('width')}v${at('height')}h${-at('width')}z`;
    outlines.set(colour, (outlines.get(colour) ?? '') + outline);
  }
  return [...outlines]
    .map(([colour, outline]) => `<path d="${outline}" fill="${escaped(fillOf(colour))}" pointer-events="none"/>`)
    .join('');
}

// linkedom writes HTML, which leaves `&` and `<` in attributes. A figure's file must be XML.
function serialised(node: Drawn, within: Textured): string {
  if (node.nodeType === TEXT_NODE) return escaped(node.textContent);
  // The page's own style sheet is the only one that its security policy allows.
  if (node.localName === 'style') return '';
  const textured = within ?? texturedIn(node);
  const attributes = [...node.attributes].map(({ name, value }) => attribute(name, value, textured));
  // A chart may have thousands of links. The keyboard reaches the same ones under "The numbers".
  if (node.localName === 'a') attributes.push(' tabindex="-1"');
  const textures = !within && textured === 'areas' ? texturesOver(node) : '';
  return `<${node.localName}${attributes.join('')}>${contentOf(node, textured)}${textures}</${node.localName}>`;
}

const contentOf = (node: Drawn, within?: Textured): string =>
  [...node.childNodes].map((child) => serialised(child, within)).join('');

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

const SWATCH = 14;
/** A line must be longer, to show its dashes. */
const LINE_SWATCH = 32;

const swatchWidth = ({ swatch }: LegendEntry): number => (swatch === 'line' ? LINE_SWATCH : SWATCH);

const SWATCHES: Readonly<Record<Swatch, (colour: string) => string>> = {
  fill: (colour) => `<rect x="1" y="1" width="12" height="12" rx="2" fill="${fillOf(colour)}"/>`,
  outline: (colour) =>
    `<rect x="1.5" y="1.5" width="11" height="11" fill="${colour}" fill-opacity=".15" stroke="${colour}"/>`,
  line: (colour) => `<path d="M0 7h${LINE_SWATCH}" stroke="${colour}" stroke-width="2"${dashOf(colour)}/>`,
  dot: (colour) => `<circle cx="7" cy="7" r="5" fill="${colour}"/>`,
  ring: (colour) => `<circle cx="7" cy="7" r="4" fill="none" stroke="${colour}" stroke-width="1.5"/>`,
  triangle: (colour) => `<path d="M7 1.5l6 11H1z" fill="none" stroke="${colour}" stroke-width="1.2"/>`,
  diamond: (colour) => `<path d="M7 1l6 6-6 6-6-6z" fill="none" stroke="${colour}" stroke-width="1.2"/>`,
  cross: (colour) => `<path d="M2 2l10 10M12 2L2 12" stroke="${colour}" stroke-width="1.2"/>`,
};

const swatchOf = ({ colour, swatch = 'fill' }: LegendEntry): string => SWATCHES[swatch](escaped(colour));

export const swatchSvg = (entry: LegendEntry): string =>
  `<svg width="${swatchWidth(entry)}" height="${SWATCH}" aria-hidden="true">${swatchOf(entry)}</svg>`;

/**
 * A page that has charts needs this once. It takes no room, but browsers ignore the textures of an SVG that is hidden.
 */
export const TEXTURES_SVG = `<svg class="textures" width="0" height="0" aria-hidden="true">${TEXTURE_DEFINITIONS}</svg>`;

const moved = (x: number, y: number, content: string): string => `<g transform="translate(${x},${y})">${content}</g>`;

/** A whole figure as a file: black on white, with its legend and without its caption, as journals want it. */
export function figureSvg({ title, legend = [], charts }: Figure): string {
  const parts: string[] = [];
  let x = 8;
  let y = 8;
  for (const entry of legend) {
    const width = Math.round(textWidth(entry.label)) + swatchWidth(entry) + 22;
    if (x + width > WIDE) {
      x = 8;
      y += 22;
    }
    parts.push(
      moved(x, y, `${swatchOf(entry)}<text x="${swatchWidth(entry) + 6}" y="11">${escaped(entry.label)}</text>`),
    );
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
    `<title>${escaped(title)}</title>${TEXTURE_DEFINITIONS}<rect width="100%" height="100%" fill="#fff"/>${parts.join('')}</svg>\n`
  );
}
