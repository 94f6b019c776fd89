import { html, raw } from 'hono/html';
import type { Cell } from '../../analysis/tables/table.js';
import { displayable } from '../../system/printable.js';
import { sumOf } from '../../system/sum.js';
import { TEXTURES_SVG, chartSvg, swatchSvg } from '../charts/svg.js';
import { NARROW, WIDE } from '../charts/theme.js';
import {
  evenly,
  numbering,
  sectionsWith,
  type Block,
  type Canvas,
  type Chart,
  type Definitions,
  type Figure,
  type Grid,
  type Report,
} from '../model.js';
import { NONE, phrasesOf, plain, whole, type Phrase, type Sentence } from '../../analysis/wording.js';
import { wholePage, type Html } from './markup.js';
import { REPORT_STYLE } from './style.js';

type Link = Canvas['link'];

/** A table with more rows than this may run over a printed page's end. */
const LONG = 28;
/** So many charts fit on a printed page, with their caption and legend. */
const CHARTS_ON_A_PAGE = 8;
/** The characters, gaps included, that fit across the page. */
const ACROSS = 96;

/** In a table with more links than this, the Tab key skips them. Screen readers still reach them, cell by cell. */
const MOST_TAB_STOPS = 6;

const text = (sentence: Sentence, link: Link, isTabStop = true): (Html | string)[] =>
  phrasesOf(sentence).map((phrase) => {
    const href = typeof phrase === 'string' ? undefined : link(phrase.pages);
    const words = displayable(plain(phrase));
    if (!href) return words;
    return isTabStop ? html`<a href="${href}">${words}</a>` : html`<a href="${href}" tabindex="-1">${words}</a>`;
  });

function table({ head, rows, labels = 1 }: Pick<Grid, 'head' | 'rows' | 'labels'>, link: Link, isTabStop = true): Html {
  const cell = (phrase: Phrase, place: number): Html => {
    const content = text(phrase, link, isTabStop);
    return place < labels ? html`<td class="words"><bdi>${content}</bdi></td>` : html`<td>${content}</td>`;
  };
  const isGrouped = rows.some(([first]) => first === '');
  const groups: Html[][] = [];
  for (const row of rows) {
    const [first = ''] = row;
    // Where there is little room, a group's name takes a row of its own in place of a column.
    if (isGrouped && first !== '')
      groups.push([
        html`<tr class="group">
          <th colspan="${head.length - 1}">${text(first, link)}</th>
        </tr>`,
      ]);
    if (groups.length === 0) groups.push([]);
    // prettier-ignore
    groups.at(-1)?.push(html`<tr>${head.map((_, place) => cell(row[place] ?? '', place))}</tr>`);
  }
  const headings = head.map((name, place) => {
    const classes = [place < labels && 'words', name.includes(' ') && 'wraps'].filter(Boolean);
    return html`<th scope="col" class="${classes.join(' ')}">${name}</th>`;
  });
  const across = sumOf(
    [...head.keys()],
    (place) => 2 + Math.max(...[head, ...rows].map((row) => plain(row[place] ?? '').length)),
  );
  const grouping = across > ACROSS ? 'stacked' : 'grouped';
  return html`<div class="scroll" tabindex="0">
    <table class="${isGrouped ? grouping : ''}">
      <thead>
        <tr>
          ${headings}
        </tr>
      </thead>
      ${groups.map(
        (group) =>
          html`<tbody>
            ${group}
          </tbody>`,
      )}
    </table>
  </div>`;
}

/** `--figures` writes every row. */
const MOST_NUMBERS = 1000;

/** A figure's numbers. A column of counts has no decimals, and any other has three. */
function numbersOf(figure: Figure): Pick<Grid, 'head' | 'rows' | 'labels'> {
  const data = evenly(figure.data, MOST_NUMBERS);
  const head = Object.keys(data[0] ?? {});
  const isWhole = head.map((name) => data.every((row) => typeof row[name] !== 'number' || Number.isInteger(row[name])));
  const rows = data.map((row) =>
    head.map((name, place): Phrase => {
      const value: Cell = row[name] ?? NONE;
      if (typeof value === 'string') return value;
      if (typeof value === 'boolean') return value ? 'yes' : 'no';
      if (!isWhole[place]) return value.toFixed(3);
      return { text: whole(value), pages: value > 0 ? figure.pagesOf?.(row, name) : undefined };
    }),
  );
  return { head, rows, labels: head.findIndex((name) => data.some((row) => typeof row[name] === 'number')) };
}

function charts({ title, legend = [], charts: all }: Figure, caption: Html, link: Link): Html {
  const drawn = (chart: Chart, width: number, only = ''): Html =>
    html`<div class="chart ${only}">
      ${chart.title !== undefined && html`<h3>${chart.title}</h3>`}
      ${raw(chartSvg(chart, chart.title ?? title, width, link))}
    </div>`;
  const entries = legend.map((entry) => html`<li>${raw(swatchSvg(entry))}${entry.label}</li>`);
  const key =
    entries.length > 0 &&
    html`<ul class="legend">
      ${entries}
    </ul>`;
  if (all.length === 1)
    return html`${key}${all.map((chart) => [drawn(chart, WIDE, 'wide'), drawn(chart, NARROW, 'narrow')])}`;

  // In print, each page of charts has its own caption and legend, in a block that cannot be split.
  const pages = Array.from({ length: Math.ceil(all.length / CHARTS_ON_A_PAGE) }, (_, page) => {
    const own = all.slice(page * CHARTS_ON_A_PAGE, (page + 1) * CHARTS_ON_A_PAGE);
    const heading =
      page === 0
        ? html`${all.length > CHARTS_ON_A_PAGE && html`<p class="printed">${caption}</p>`}${key}`
        : html`<div class="printed">
            <p>${caption}, continued</p>
            ${key}
          </div>`;
    return html`<div class="together">
      ${heading}
      <div class="charts">${own.map((chart) => drawn(chart, NARROW))}</div>
    </div>`;
  });
  return html`${pages}`;
}

const noteOf = ({ note }: Grid | Figure): Html | undefined => (note ? html`<p class="note">${note}</p>` : undefined);

function gridBody(grid: Grid, link: Link): Html {
  const links = grid.rows.flat().filter((phrase) => typeof phrase !== 'string' && phrase.pages);
  return html`${table(grid, link, links.length <= MOST_TAB_STOPS)}${noteOf(grid)}`;
}

const figureBody = (figure: Figure, caption: Html, link: Link): Html =>
  html`${charts(figure, caption, link)}${noteOf(figure)}
    <details class="numbers">
      <summary>The numbers</summary>
      ${table(numbersOf(figure), link)}
    </details>`;

function definitions({ title, entries, detail }: Definitions, link: Link): Html {
  const list = html`<dl>
    ${entries.map(
      ([term, meaning]) =>
        html`<dt>${term}</dt>
          <dd>${text(meaning, link)}</dd>`,
    )}
  </dl>`;
  if (!title || !detail) return list;
  return html`<details class="more">
    <summary>${title}</summary>
    ${list}
  </details>`;
}

function block(content: Block, number: ReturnType<typeof numbering>, link: Link): Html {
  if (content.kind === 'paragraph') return html`<p>${text(content.text, link)}</p>`;
  if (content.kind === 'definitions') return definitions(content, link);
  const caption = html`<span>${number(content)}</span> ${content.title}`;
  const body = content.kind === 'grid' ? gridBody(content, link) : figureBody(content, caption, link);
  const isLong = content.kind === 'grid' ? content.rows.length > LONG : content.charts.length > CHARTS_ON_A_PAGE;
  const id = content.kind === 'figure' && html`id="figure-${content.id}"`;
  if (content.detail) {
    return html`<details class="more ${isLong ? 'long' : ''}" ${id}>
      <summary>${caption}</summary>
      <figure class="${isLong ? 'long' : ''}">${body}</figure>
    </details>`;
  }
  return html`<figure ${id} class="${isLong ? 'long' : ''}">
    <figcaption>${caption}</figcaption>
    ${body}
  </figure>`;
}

/** The report as the body of a page. */
export function reportBody(report: Report, link: Link): Html {
  const { title, description, query, extent, headlines, findings } = report;
  const sections = sectionsWith(report, () => true);
  const number = numbering();
  return html`<header>
      <p class="kicker">Coverage-drift report</p>
      <h1>${title}</h1>
      ${description && html`<p class="about" dir="auto">${description}</p>`}
      <p class="about">${query && html`<code dir="auto">${query}</code> · `}${extent}</p>
    </header>
    <main>
      ${raw(TEXTURES_SVG)}
      ${
        headlines.length > 0 &&
        html`<div class="headlines">
          ${headlines.map(({ value, label }) => html`<p><b>${text(value, link)}</b> ${label}</p>`)}
        </div>`
      }
      <ul class="findings">
        ${findings.map((finding) => html`<li>${text(finding, link)}</li>`)}
      </ul>
      ${
        sections.length > 1 &&
        html`<nav class="contents" aria-label="Contents">
          ${sections.map(({ id, title: name }) => html`<a href="#${id}">${name}</a>`)}
        </nav>`
      }
      ${sections.map(
        ({ id, title: name, blocks }) =>
          html`<section id="${id}">
            <h2>${name}</h2>
            ${blocks.map((content) => block(content, number, link))}
          </section>`,
      )}
    </main>`;
}

/** One file that needs nothing else, and runs no script. */
export const writeHtml = (report: Report): Promise<string> =>
  wholePage(
    report.title,
    REPORT_STYLE,
    reportBody(report, () => undefined),
  );
