import { html } from 'hono/html';
import { readableUrl } from '../../model/url.js';
import type { COLOURS } from '../../report/charts/theme.js';
import { wholePage, type Html } from '../../report/writers/markup.js';
import { pagesPath, reportPath } from '../paths.js';
import { EXPLORER_STYLE } from './style.js';

interface Place {
  readonly title: string;
  readonly topic?: string;
  readonly tab?: 'Report' | 'Pages';
}

/** A page of the explorer, under its bar. */
export function framed({ title, topic, tab }: Place, body: Html): Promise<string> {
  const tabs = Object.entries(topic === undefined ? {} : { Report: reportPath(topic), Pages: pagesPath(topic) }).map(
    ([label, href]) =>
      label === tab ? html`<a href="${href}" aria-current="page">${label}</a>` : html`<a href="${href}">${label}</a>`,
  );
  return wholePage(
    title,
    EXPLORER_STYLE,
    html`<nav class="bar"><a href="/">topictrail</a>${tabs}</nav>
      ${body}`,
  );
}

export const LONGEST_TITLE = 300;

/** An address as people write it. It runs from left to right, whatever script its parts are in. */
export const address = (url: string): Html => html`<bdi dir="ltr">${readableUrl(url)}</bdi>`;

/** A class's name beside its colour. */
export const tag = (name: keyof typeof COLOURS, label: string = name): Html =>
  html`<span class="tag is-${name}">${label}</span>`;

/** A filter's alternatives, in words. */
export const anyOf = (values: string): string => values.replaceAll('maybe-', 'perhaps ').replaceAll(',', ' or ');

export function choice(
  label: string,
  name: string,
  values: readonly string[],
  chosen: string | undefined,
  blank?: string,
): Html {
  const all = chosen === undefined || values.includes(chosen) ? values : [chosen, ...values];
  const options = all.map((value) =>
    value === chosen
      ? html`<option value="${value}" selected>${values.includes(value) ? value : anyOf(value)}</option>`
      : html`<option value="${value}">${value}</option>`,
  );
  return html`<label
    >${label}<select name="${name}">
      ${blank && html`<option value="">${blank}</option>`}${options}
    </select></label
  >`;
}

/** What went wrong. A message may hold a caret under a query, so its lines are kept. */
export const notice = (message: string, advice?: string): Html =>
  message.includes('\n')
    ? html`<pre class="notice" role="alert">${[message, advice].filter(Boolean).join('\n')}</pre>`
    : html`<p class="notice" role="alert">${[message, advice].filter(Boolean).join(' ')}</p>`;
