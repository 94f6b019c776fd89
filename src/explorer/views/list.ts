import { html } from 'hono/html';
import { whole, type Selection } from '../../analysis/wording.js';
import { MAYBE_BREAK } from '../../model/document.js';
import { fold } from '../../query/fold.js';
import { unfolded } from '../../query/match.js';
import { termFinder } from '../../query/term.js';
import type { Html } from '../../report/writers/markup.js';
import { errorMessage, type InputError } from '../../system/errors.js';
import { counted, displayable } from '../../system/printable.js';
import type { Hit } from '../filter.js';
import type { IndexedPage } from '../page-index.js';
import { csvPath, pagesPath, urlPath } from '../paths.js';
import { isInAddress, passageFinder } from '../search.js';
import type { IndexedStudy } from '../study-cache.js';
import { filterForm, filterNotes, filtersInWords } from './filters.js';
import { LONGEST_TITLE, address, framed, notice, tag } from './frame.js';

const PAGE_SIZE = 50;
const STRIP_ROUNDS = 30;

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

/** Why a page answers the search: a passage of its text in the round that it is listed for, or else its address. */
function passageOf({ study }: IndexedStudy, { entry, round }: Hit, typed: string): Html | undefined {
  const text = entry.texts?.[round];
  const found = text === undefined ? undefined : passageFinder(typed)(study.facts.text(text));
  if (!found)
    return isInAddress(typed, entry.urls) ? html`<p class="passage aside">The address has it.</p>` : undefined;
  const passage = displayable(found.passage.replaceAll(MAYBE_BREAK, ''));
  const place = termFinder(found.term, 'words')(fold(passage));
  if (!place) return html`<p class="passage" dir="auto">${passage}</p>`;
  const start = unfolded(passage, place.start);
  const end = unfolded(passage, place.end);
  // prettier-ignore
  return html`<p class="passage" dir="auto">${passage.slice(0, start)}<mark>${passage.slice(start, end)}</mark>${passage.slice(end)}</p>`;
}

function item(indexed: IndexedStudy, hit: Hit, { source, text }: Selection): Html {
  const { name, study, index } = indexed;
  const { entry, round } = hit;
  const { document } = study.facts.history(entry.id).history.findLast((seen) => seen?.document !== undefined) ?? {};
  const title = document === undefined ? '' : displayable(study.facts.document(document).title ?? '').trim();
  const [url, ...others] = entry.urls;
  const outcome = index.outcome(entry, round);
  const place = study.sources.findIndex((each) => each.name === source);
  const state = [
    outcome === 'match' ? index.fate(entry, round) : (index.reason(entry, round) ?? outcome),
    place >= 0 && index.status(entry, round, place),
  ];
  const about = [entry.type, others.length > 0 && `and ${counted(others.length, 'other URL')}`].filter(Boolean);
  const href = urlPath(name, entry.id);
  // An address is never cut, since two pages may differ only at its end.
  const heading = title
    ? html`<p class="cut" dir="auto"><a href="${href}">${title.slice(0, LONGEST_TITLE)}</a></p>`
    : html`<p class="whole"><a href="${href}">${address(url)}</a></p>`;
  return html`<li>
    <div>
      ${heading}
      <p class="address">${title && address(url)}${title && about.length > 0 && ' · '}${about.join(' · ')}</p>
      ${text !== undefined && passageOf(indexed, hit, text)}
    </div>
    <div>
      ${strip(indexed, hit)}
      <p class="aside">${study.rounds[round]?.label}: ${state.filter(Boolean).join(', ')}</p>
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
      ${Object.keys(selection).length > 0 && html`<a class="action" href="${pagesPath(name)}">Clear filters</a>`}
      ${hits.length > 0 && html`<a class="action" href="${csvPath(name, selection)}">Download CSV</a><span class="key apart">${key}</span>`}
    </p>
    ${filterNotes(indexed, selection, hits)}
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
  const filters = filtersInWords(selection).map(displayable);
  const inWords = filters.map((each, place) => html`${place > 0 && ', '}<bdi>${each}</bdi>`);
  return framed(
    { title: [`Pages of ${name}`, ...filters].join(', '), topic: name, tab: 'Pages' },
    html`<main>
      <h1 class="modest">Pages of ${name} ${filters.length > 0 && html`<small>${inWords}</small>`}</h1>
      ${filterForm(indexed, selection)}
      ${found instanceof Error ? notice(found.message, found.advice) : results(indexed, selection, found, page)}
    </main>`,
  );
}
