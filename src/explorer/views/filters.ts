// A list's filters: as a form, in words for its heading, and with notes on counts that could mislead.
import { html } from 'hono/html';
import { FATES } from '../../analysis/classify/fates.js';
import { STATUSES } from '../../analysis/classify/statuses.js';
import { SELECTORS, whole, type Selection } from '../../analysis/wording.js';
import { DOCUMENT_TYPES } from '../../model/document.js';
import { OUTCOMES } from '../../model/outcome.js';
import { readableUrl } from '../../model/url.js';
import type { Html } from '../../report/writers/markup.js';
import { FOUND, type Hit } from '../filter.js';
import { pagesPath } from '../paths.js';
import type { IndexedStudy } from '../study-cache.js';
import { anyOf, choice } from './frame.js';

type Selector = keyof Selection;

const IN_WORDS: Readonly<Record<Selector, (value: string) => string>> = {
  round: (round) => `round ${round}`,
  fate: (fates) => `fate ${anyOf(fates)}`,
  outcome: (outcomes) => `outcome ${anyOf(outcomes)}`,
  reason: (reason) => `reason ${reason}`,
  cohort: (round) => `first matched in ${round}`,
  lastCohort: (round) => `up to ${round}`,
  source: (source) => `source ${source}`,
  status: (statuses) => `status ${anyOf(statuses)}`,
  also: (source) => `also returned by ${source}`,
  firstReturned: (round) => `first returned in ${round}`,
  found: (way) => (Object.hasOwn(FOUND, way) ? FOUND[way as keyof typeof FOUND] : way),
  type: (types) => `type ${anyOf(types)}`,
  site: (site) => `site ${readableUrl(site)}`,
  domain: (domain) => `domain ${readableUrl(domain)}`,
  text: (text) => `search: ${text}`,
};

/** The form has no field for the other filters. Only a number in the report sets them. */
const IN_FORM: readonly Selector[] = ['text', 'round', 'outcome', 'fate', 'type', 'source', 'status', 'site'];
/** A page can meet these in one round and not in the next. */
const BY_ROUND: readonly Selector[] = ['fate', 'outcome', 'reason', 'source', 'status', 'also', 'found', 'text'];

const filtersIn = (selection: Selection): [Selector, string][] =>
  SELECTORS.flatMap((key): [Selector, string][] => (selection[key] === undefined ? [] : [[key, selection[key]]]));

const isOverAnyRound = (selection: Selection): boolean =>
  selection.round === undefined && BY_ROUND.some((key) => selection[key] !== undefined);

export function filtersInWords(selection: Selection): string[] {
  const words = filtersIn(selection).map(([key, value]) => IN_WORDS[key](value));
  return isOverAnyRound(selection) ? [...words, 'in any round'] : words;
}

export function filterForm({ name, study }: IndexedStudy, selection: Selection): Html {
  const linked = filtersIn(selection).filter(([key]) => !IN_FORM.includes(key));
  const chips = linked.map(([key, value]) => {
    const href = pagesPath(name, { ...selection, [key]: undefined });
    return html`<a class="chip" href="${href}" title="Remove this filter">${IN_WORDS[key](value)} ×</a>`;
  });
  const rounds = study.rounds.map(({ label }) => label).reverse();
  const sources = study.sources.map((source) => source.name);
  const hint = 'words, "a phrase", this OR that, -without';
  // Without `autocomplete`, Back would fill the form with later choices, over a list that does not follow them.
  return html`<form action="${pagesPath(name)}" role="search" autocomplete="off">
      <label class="across"
        >Text or address<input type="search" name="text" dir="auto" value="${selection.text}" placeholder="${hint}"
      /></label>
      ${choice('Round', 'round', rounds, selection.round, 'any')}
      ${choice('Outcome', 'outcome', OUTCOMES, selection.outcome, 'any')}
      ${choice('Fate', 'fate', FATES, selection.fate, 'any')}
      ${choice('Type', 'type', DOCUMENT_TYPES, selection.type, 'any')}
      ${choice('Source', 'source', sources, selection.source, 'any')}
      ${choice('Status', 'status', STATUSES, selection.status, 'any')}
      <label>Site<input name="site" value="${selection.site}" placeholder="ox.ac.uk" /></label>
      ${linked.map(([key, value]) => html`<input type="hidden" name="${key}" value="${value}" />`)}
      <button>Filter</button>
    </form>
    ${chips.length > 0 && html`<p class="row chips">${chips}</p>`}`;
}

/** Over any round, a list holds pages that have since changed, and so is longer than the report's count. */
function anyRoundNote({ name, study }: IndexedStudy, selection: Selection, hits: readonly Hit[]): Html | undefined {
  const last = study.rounds.length - 1;
  const round = study.rounds[last]?.label;
  const current = hits.filter((hit) => hit.round === last).length;
  if (!isOverAnyRound(selection) || current === hits.length) return undefined;
  const link = html`<a href="${pagesPath(name, { ...selection, round })}">${whole(current)} in ${round}</a>`;
  return html`<p class="note">
    These met the filters in at least one round, and some no longer do. The last round has fewer: ${link}.
  </p>`;
}

/** The report gives a range where a search leaves absences in doubt, and the list is the top of that range. */
function rangeNote({ study, index }: IndexedStudy, selection: Selection, hits: readonly Hit[]): Html | undefined {
  const { source, status = '', found } = selection;
  const chosen = study.sources.findIndex(({ name }) => name === source);
  const isUnknownAt = ({ entry, round }: Hit, place: number): boolean =>
    index.status(entry, round, place) === 'unknown';
  const isAboutAbsence = found === 'alone' || found === 'revisit';
  const isInDoubt = (hit: Hit): boolean =>
    isAboutAbsence
      ? study.sources.some((_, place) => isUnknownAt(hit, place))
      : chosen >= 0 && isUnknownAt(hit, chosen);
  const inDoubt = isAboutAbsence || status.includes(',') ? hits.filter(isInDoubt).length : 0;
  if (inDoubt === 0) return undefined;
  return html`<p class="note">
    The report gives a range: ${whole(hits.length - inDoubt)} of these are certain, and ${whole(inDoubt)} are in doubt.
    A search was cut short or could not be checked, so it is not known whether that source has them.
  </p>`;
}

export const filterNotes = (indexed: IndexedStudy, selection: Selection, hits: readonly Hit[]): Html =>
  html`${anyRoundNote(indexed, selection, hits)}${rangeNote(indexed, selection, hits)}`;
