import { FATES } from '../analysis/classify/fates.js';
import { STATUSES } from '../analysis/classify/statuses.js';
import type { Study } from '../analysis/study.js';
import type { Selection } from '../analysis/wording.js';
import { DOCUMENT_TYPES, typeNamed } from '../model/document.js';
import { InputError } from '../system/errors.js';
import { suggest } from '../system/nearest.js';
import { OUTCOMES } from '../model/outcome.js';
import { capabilitiesOf } from '../model/search.js';
import { isOnSite } from '../model/url.js';
import { parseQuery } from '../query/parse.js';
import type { Query } from '../query/query.js';
import type { IndexedPage, PageIndex } from './page-index.js';
import { addressTest, addressWordTest, isAddress } from './search.js';
import type { TextIndex } from './text-index.js';

/** What a list is drawn from. */
export interface Searchable {
  readonly study: Study;
  readonly index: PageIndex;
  readonly texts: Pick<TextIndex, 'find'>;
}

/** A page, and the last round in which it meets every filter. */
export interface Hit {
  readonly entry: IndexedPage;
  readonly round: number;
}

type Test = (entry: IndexedPage, round: number) => boolean;

const ANY_RETURN = 'retrieved,recovered,missed,stale,unchecked';

export const FOUND = {
  engine: 'found by an engine',
  list: 'found only by a list or crawl',
  revisit: 'found only by revisiting',
  alone: 'returned by no other source',
} as const;

/**
 * The two kinds of `unknown`, which the report's ranges need: the source had returned the page before, or it had not.
 */
const MAYBE_FORGOTTEN = 'maybe-forgotten';
const MAYBE_UNCOVERED = 'maybe-uncovered';

function placeIn(known: readonly string[], noun: string, value: string): number {
  if (known.includes(value)) return known.indexOf(value);
  throw new InputError(`There is no ${noun} "${value}".`, known.length > 0 ? suggest(value, known) : undefined);
}

function roundIn({ rounds }: Study, label: string): number {
  const labels = rounds.map((round) => round.label);
  return placeIn(labels, 'round', label);
}

function anyOf(known: readonly string[], noun: string, values: string): Set<string | undefined> {
  for (const value of values.split(',')) placeIn(known, noun, value);
  return new Set(values.split(','));
}

function onSite({ sites }: PageIndex, site: string): Test {
  if (sites.has(site)) return (entry) => entry.site === site;
  const host = URL.parse(`http://${site.replace(/^https?:\/\//i, '').replace(/^\*?\./, '')}`)?.hostname ?? '';
  // Parsing a URL is slow, so a plain search for the host rejects most of them first.
  return ({ urls }) => urls.some((url) => url.includes(host) && isOnSite(url, site));
}

function satisfying(query: Query, from: Searchable): Test {
  if (query.kind === 'not') {
    const operand = satisfying(query.operand, from);
    return (entry, round) => !operand(entry, round);
  }
  if ('operands' in query) {
    const operands = query.operands.map((operand) => satisfying(operand, from));
    const method = query.kind === 'or' ? 'some' : 'every';
    return (entry, round) => operands[method]((test) => test(entry, round));
  }
  const { kind, value } = query;
  if (kind === 'site') return perPage(onSite(from.index, value));
  if (kind === 'filetype') return ({ type }) => type === typeNamed(value);
  const texts = from.texts.find(value);
  const inUrl = inAddress(addressWordTest(value));
  return (entry, round) => texts.has(entry.texts?.[round] ?? 0) || inUrl(entry, round);
}

/** Asks a test that ignores the round only once for each page. */
function perPage(test: Test): Test {
  let last: IndexedPage | undefined;
  let result = false;
  return (entry, round) => {
    if (entry !== last) result = test(entry, round);
    last = entry;
    return result;
  };
}

const inAddress = (test: (url: string) => boolean): Test => perPage(({ urls }) => urls.some(test));

function bySource({ study, index }: Searchable, { source, status, also, found, firstReturned }: Selection): Test[] {
  const names = study.sources.map(({ name }) => name);
  const all = names.map((_, place) => place);
  const chosen = source === undefined ? all : [placeIn(names, 'source', source)];
  const covers = (entry: IndexedPage, round: number, s: number): boolean => index.covers(entry, round, s);
  const tests: Test[] = [];

  if (status === 'undecided') {
    tests.push(
      (entry, t) => index.fate(entry, t) === 'unknown' || chosen.some((s) => index.status(entry, t, s) === 'unknown'),
    );
  } else if (status !== undefined || (source !== undefined && firstReturned === undefined)) {
    const statuses = anyOf([...STATUSES, MAYBE_FORGOTTEN, MAYBE_UNCOVERED], 'status', status ?? ANY_RETURN);
    const hasStatus = (entry: IndexedPage, t: number, s: number): boolean => {
      const own = index.status(entry, t, s);
      if (statuses.has(own) || own !== 'unknown') return statuses.has(own);
      const wasCovered = study.rounds.some((_, earlier) => earlier < t && covers(entry, earlier, s));
      return statuses.has(wasCovered ? MAYBE_FORGOTTEN : MAYBE_UNCOVERED);
    };
    tests.push((entry, t) => chosen.some((s) => hasStatus(entry, t, s)));
  }
  if (also !== undefined) {
    const other = placeIn(names, 'source', also);
    tests.push((entry, t) => covers(entry, t, other));
  }
  if (firstReturned !== undefined) {
    const first = roundIn(study, firstReturned);
    tests.push(perPage((entry) => chosen.some((s) => study.rounds.findIndex((_, t) => covers(entry, t, s)) === first)));
  }
  if (found !== undefined) {
    placeIn(Object.keys(FOUND), 'way of finding', found);
    tests.push((entry, t) => {
      if (index.outcome(entry, t) !== 'match') return false;
      const by = all.filter((s) => covers(entry, t, s));
      if (found === 'alone') return by.length === 1;
      if (by.length === 0) return found === 'revisit';
      const profiles = by.flatMap((s) => study.sources[s]?.searches[t]?.profile ?? []);
      return found === (profiles.some((profile) => capabilitiesOf(profile).hasIndex) ? 'engine' : 'list');
    });
  }
  return tests;
}

function testsOf(from: Searchable, selection: Selection): Test[] {
  const { study, index } = from;
  const { fate, outcome, reason, cohort, type, site, domain, text } = selection;
  const tests: Test[] = [(entry, t) => index.outcome(entry, t) !== undefined];
  if (fate !== undefined) {
    const fates = anyOf(FATES, 'fate', fate);
    tests.push((entry, t) => fates.has(index.fate(entry, t)));
  }
  if (outcome !== undefined) {
    const outcomes = anyOf(OUTCOMES, 'outcome', outcome);
    tests.push((entry, t) => outcomes.has(index.outcome(entry, t)));
  }
  if (type !== undefined) {
    const types = anyOf([...DOCUMENT_TYPES, 'none'], 'type', type);
    tests.push((entry) => types.has(entry.type ?? 'none'));
  }
  if (cohort !== undefined) {
    const first = roundIn(study, cohort);
    const last = roundIn(study, selection.lastCohort ?? cohort);
    tests.push((entry) => first <= entry.cohort && entry.cohort <= last);
  }
  if (reason !== undefined) tests.push((entry, t) => (index.reason(entry, t) ?? 'none') === reason);
  if (domain !== undefined) tests.push((entry) => entry.domain === domain);
  if (site !== undefined) tests.push(perPage(onSite(index, site.trim())));
  tests.push(...bySource(from, selection));
  if (text !== undefined)
    tests.push(isAddress(text) ? inAddress(addressTest(text)) : satisfying(parseQuery(text), from));
  return tests;
}

/** The pages that meet every filter in one and the same round: the round selected, or else any. */
export function select(from: Searchable, selection: Selection): Hit[] {
  const only = selection.round === undefined ? undefined : roundIn(from.study, selection.round);
  const tests = testsOf(from, selection);
  const hits: Hit[] = [];
  for (const entry of from.index.entries) {
    for (let round = only ?? from.study.rounds.length - 1; round >= (only ?? 0); round -= 1) {
      if (!tests.every((test) => test(entry, round))) continue;
      hits.push({ entry, round });
      break;
    }
  }
  return hits;
}
