import type { DocumentType } from '../../model/document.js';
import type { Facts, History, Observation, UrlHistory } from '../../model/facts.js';
import { isRead, type Outcome } from '../../model/outcome.js';
import { capabilitiesOf, type Search, type SourceProfile } from '../../model/search.js';
import { siteOf } from '../../model/url.js';
import { fatesOf, type Fate } from './fates.js';
import { statusesOf, type Absence, type StatusCode } from './statuses.js';

/** One source through a study's rounds. */
export interface StudySource {
  readonly name: string;
  /** As it was when last asked, but with the `scope` that the topic gives it now. */
  readonly profile: SourceProfile;
  /** For each round, its search, if it was asked. */
  readonly searches: readonly (Search | undefined)[];
  /** For each of those searches, what it means that a page was not returned. */
  readonly absences: readonly (Absence | undefined)[];
}

/** Whether a source is an engine that is asked for all that it has. */
export const showsCoverage = (source: StudySource | undefined): boolean =>
  source !== undefined && capabilitiesOf(source.profile).showsCoverage;

/** One page, or one URL when counting by URL, classified. Its `id` and `url` are those of its earliest URL. */
export interface Page extends UrlHistory {
  /** Each of its URLs, with its own history. */
  readonly urls: readonly UrlHistory[];
  /** Where it was read when it first matched, at the end of any redirects. So a DOI counts for its publisher. */
  readonly address: string;
  /** The registrable domain of that address. */
  readonly site: string;
  /** The researcher's own codes for it. */
  readonly codes: readonly string[];
  /** The place of the first round in which it matched, or -1. */
  readonly cohort: number;
  /** Its type when it first matched; failing that, the first that is known. */
  readonly type: DocumentType | undefined;
  readonly fates: readonly (Fate | undefined)[];
  /** For each of the study's sources, its status in each round. */
  readonly statuses: readonly (readonly StatusCode[])[];
}

export const cohortOf = (history: History): number => history.findIndex((seen) => seen?.outcome === 'match');

// A page matches if any of its URLs does. So one unknown URL, which may match, outweighs any number of lapses.
const PRECEDENCE: readonly Outcome[] = ['match', 'unknown', 'no-match', 'inaccessible'];

const weightier = (a: Observation, b: Observation): Observation =>
  PRECEDENCE.indexOf(b.outcome) < PRECEDENCE.indexOf(a.outcome) ? b : a;

function merge(observations: readonly Observation[]): Observation | undefined {
  if (observations.length < 2) return observations[0];
  const decisive = observations.reduce(weightier);
  const sources: string[] = [];
  for (const each of observations)
    for (const source of each.sources) if (!sources.includes(source)) sources.push(source);
  return {
    ...decisive,
    sources,
    // A source may still have the page under any matching URL that no probe has settled.
    settled: decisive.settled?.filter((source) =>
      observations.every(({ outcome, settled }) => outcome !== 'match' || settled?.includes(source)),
    ),
  };
}

const firstSeen = ({ history }: UrlHistory): number => history.findIndex((seen) => seen !== undefined);

// Ids depend on which download ended first, so a tie is settled by the URL itself, the same in every run.
const byAge = (a: UrlHistory, b: UrlHistory): number =>
  firstSeen(a) - firstSeen(b) || a.url.length - b.url.length || (a.url < b.url ? -1 : 1);

function asOne(urls: readonly UrlHistory[]): UrlHistory {
  if (urls.length === 1) return urls[0] as UrlHistory;
  const inOrder = urls.toSorted(byAge);
  const { id, url, history } = inOrder[0] as UrlHistory;
  const seenIn = (t: number): Observation[] =>
    inOrder.map((each) => each.history[t]).filter((seen) => seen !== undefined);
  return { id, url, history: history.map((_, t) => merge(seenIn(t))) };
}

/** Classifies the page that these URLs, one or more, make up. */
export function pageOf(
  urls: readonly UrlHistory[],
  sources: readonly StudySource[],
  codes: readonly string[],
  facts: Pick<Facts, 'url'>,
): Page {
  const { id, url, history } = asOne(urls);
  const cohort = cohortOf(history);
  const { final } = history[cohort] ?? history.find((seen) => isRead(seen?.outcome)) ?? {};
  const address = final === undefined ? url : (urls.find((each) => each.id === final)?.url ?? facts.url(final));
  return {
    id,
    url,
    history,
    urls,
    address,
    site: siteOf(address),
    codes,
    cohort,
    type: history[cohort]?.type ?? history.find((seen) => seen?.type)?.type,
    fates: fatesOf(history),
    statuses: sources.map(({ name, absences }) => statusesOf(history, name, absences)),
  };
}
