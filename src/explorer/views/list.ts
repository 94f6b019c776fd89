import { html } from 'hono/html';
import { FATES } from '../../analysis/classify/fates.js';
import { STATUSES } from '../../analysis/classify/statuses.js';
import { DOCUMENT_TYPES } from '../../model/document.js';
import { errorMessage, type InputError } from '../../system/errors.js';
import { OUTCOMES } from '../../model/outcome.js';
import { counted, printable } from '../../system/printable.js';
import { whole, type Selection } from '../../analysis/wording.js';
import type { Html } from '../../report/writers/markup.js';
import { FOUND, type Hit } from '../filter.js';
import type { IndexedPage } from '../page-index.js';
import { csvPath, pagesPath, urlPath } from '../paths.js';
import type { IndexedStudy } from '../study-cache.js';
import { choice, framed, tag, notice } from './frame.js';

const PAGE_SIZE = 50;
const STRIP_ROUNDS = 30;

/** The filters that a number in the report may set, and the form has no field for. */
const LINKED_FILTERS: Readonly<Record<string, (value: string) => string>> = {
  cohort: (round) => `first matched in ${round}`,
  lastCohort: (round) => `up to ${round}`,
  firstReturned: (round) => `first returned in ${round}`,
  also: (source) => `also returned by ${source}`,
  found: (way) => (Object.hasOwn(FOUND, way) ? FOUND[way as keyof typeof FOUND] : way),
  reason: (reason) => `reason: ${reason}`,
  domain: (domain) => `domain: ${domain}`,
};

function form({ name, study }: IndexedStudy, selection: Selection): Html {
  const linked = Object.entries(selection).filter(([key]) => Object.hasOwn(LINKED_FILTERS, key));
  const chips = linked.map(
    ([key, value]) =>
      html`<a class="chip" href="${pagesPath(name, { ...selection, [key]: undefined })}" title="Remove this filter"
        >${LINKED_FILTERS[key]?.(value)} ×</a
      >`,
  );
  return html`<form action="${pagesPath(name)}" role="search">
      <label class="across"
        >Text or address<input
          type="search"
          name="text"
          value="${selection.text}"
          placeholder='words, "a phrase", this OR that, -without'
      /></label>
      ${choice('Round', 'round', study.rounds.map(({ label }) => label).reverse(), selection.round, 'any')}
      ${choice('Outcome', 'outcome', OUTCOMES, selection.outcome, 'any')}
      ${choice('Fate', 'fate', FATES, selection.fate, 'any')}
      ${choice('Type', 'type', DOCUMENT_TYPES, selection.type, 'any')}
      ${choice(
        'Source',
        'source',
        study.sources.map((source) => source.name),
        selection.source,
        'any',
      )}
      ${choice('Status', 'status', STATUSES, selection.status, 'any')}
      <label>Site<input name="site" value="${selection.site}" placeholder="ox.ac.uk" /></label>
      ${linked.map(([key, value]) => html`<input type="hidden" name="${key}" value="${value}" />`)}
      <button>Filter</button>
    </form>
    ${chips.length > 0 && html`<p class="row">${chips}</p>`}`;
}

function colourOf({ index }: IndexedStudy, entry: IndexedPage, round: number): Parameters<typeof tag>[0] | undefined {
  return index.fate(entry, round) === 'intermittent' ? 'intermittent' : index.outcome(entry, round);
}

/** A page's rounds at a glance, with the one that it is listed for standing taller. */
function strip(indexed: IndexedStudy, { entry, round }: Hit): Html {
  const { rounds } = indexed.study;
  const start = Math.max(0, Math.min(rounds.length - STRIP_ROUNDS, round - STRIP_ROUNDS / 2));
  const cells = rounds.slice(start, start + STRIP_ROUNDS).map(({ label }, place) => {
    const colour = colourOf(indexed, entry, start + place) ?? 'not seen';
    return html`<i
      class="is-${colour.replace(' ', '-')} ${start + place === round ? 'now' : ''}"
      title="${label}: ${colour}"
    ></i>`;
  });
  return html`<div class="strip" aria-hidden="true">${cells}</div>`;
}

function item(indexed: IndexedStudy, hit: Hit, { source }: Selection): Html {
  const { name, study, index } = indexed;
  const { entry, round } = hit;
  const { document } = study.facts.history(entry.id).history.findLast((seen) => seen?.document !== undefined) ?? {};
  const title = document === undefined ? undefined : study.facts.document(document).title;
  const [url, ...others] = entry.urls;
  const outcome = index.outcome(entry, round);
  const place = study.sources.findIndex((each) => each.name === source);
  const state = [
    outcome === 'match' ? index.fate(entry, round) : (index.reason(entry, round) ?? outcome),
    place >= 0 && index.status(entry, round, place),
  ];
  const about = [title && url, entry.type, others.length > 0 && `and ${counted(others.length, 'other URL')}`];
  return html`<li>
    <div>
      <p class="cut">
        <a href="${urlPath(name, entry.id)}"><bdi>${printable(title?.slice(0, 300) || url)}</bdi></a>
      </p>
      <p class="address cut">${about.filter(Boolean).join(' · ')}</p>
    </div>
    <div>
      ${strip(indexed, hit)}
      <p class="aside cut">${study.rounds[round]?.label}: ${state.filter(Boolean).join(', ')}</p>
    </div>
  </li>`;
}

function indexing({ texts }: IndexedStudy): Html | undefined {
  if (texts.failure)
    return notice(
      `The texts could not all be indexed: ${errorMessage(texts.failure)}.`,
      'This list may be incomplete.',
    );
  if (texts.progress === 1) return undefined;
  return notice(
    `${Math.floor(100 * texts.progress)}% of the texts are indexed so far.`,
    'This list will fill in by itself.',
  );
}

function results(indexed: IndexedStudy, selection: Selection, hits: readonly Hit[], wanted: number): Html {
  const { name, study } = indexed;
  const pages = Math.max(1, Math.ceil(hits.length / PAGE_SIZE));
  const page = Math.min(pages, Math.max(1, wanted));
  const shown = hits.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  const key = [tag('trel'), tag('intermittent'), tag('no-match'), tag('inaccessible'), tag('unknown')];
  return html`${selection.text !== undefined && indexing(indexed)}
    <p class="row">
      <b id="count">${counted(hits.length, study.view.by === 'url' ? 'URL' : 'page')}</b>
      ${Object.keys(selection).length > 0 && html`<a href="${pagesPath(name)}">Clear filters</a>`}
      ${hits.length > 0 && html`<a href="${csvPath(name, selection)}">Download CSV</a><span class="apart"></span>${key}`}
    </p>
    <ul class="items">
      ${shown.map((hit) => item(indexed, hit, selection))}
    </ul>
    ${
      pages > 1 &&
      html`<nav class="row" aria-label="More results">
        <span class="aside"
          >${whole((page - 1) * PAGE_SIZE + 1)} to ${whole((page - 1) * PAGE_SIZE + shown.length)} of
          ${whole(hits.length)}</span
        >
        <span class="apart"></span>
        ${page > 1 && html`<a rel="prev" href="${pagesPath(name, selection, page - 1)}">Previous</a>`}
        ${page < pages && html`<a rel="next" href="${pagesPath(name, selection, page + 1)}">Next</a>`}
      </nav>`
    }`;
}

/** The form, and under it the pages that it selects or what is wrong with it. */
export function listPage(
  indexed: IndexedStudy,
  selection: Selection,
  found: readonly Hit[] | InputError,
  page: number,
): Promise<string> {
  const { name } = indexed;
  return framed(
    { title: `Pages of ${name}`, topic: name, tab: 'Pages' },
    html`<main>
      <h1 class="modest">Pages of ${name}</h1>
      ${form(indexed, selection)}
      ${found instanceof Error ? notice(found.message, found.advice) : results(indexed, selection, found, page)}
    </main>`,
  );
}
