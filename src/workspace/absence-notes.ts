import type { Page } from '../analysis/classify/pages.js';
import { statusName, type Status } from '../analysis/classify/statuses.js';
import type { Study } from '../analysis/study.js';
import { capabilitiesOf, type ChunkFact, type Search } from '../model/search.js';
import { siteOf } from '../model/url.js';
import { counted } from '../system/printable.js';

/** Why an engine lacks a matching page in one round, as far as the record shows. */
export interface AbsenceNote {
  readonly source: string;
  /** Where the engine last returned it, if it ever has. An imported round has no rank or query. */
  readonly last: { readonly round: string; readonly rank?: number; readonly query?: string } | null;
  /** The queries that asked for it in this round, and did not find it. */
  readonly probes: readonly string[];
  /** The other URLs of its site that the engine returned in this round. */
  readonly othersOfSite: number;
  /** All this in sentences. */
  readonly lines: readonly string[];
}

const ABSENT: readonly (Status | undefined)[] = ['forgotten', 'uncovered', 'unknown'];

const isOwn = ({ urls }: Page, url: string): boolean => urls.some((each) => each.url === url);

const chunksOf = ({ facts }: Study, round: number, source: string): ChunkFact[] =>
  [...facts.chunks(round)].filter((chunk) => chunk.source === source);

function lastReturnOf(study: Study, page: Page, source: string, before: number): AbsenceNote['last'] {
  const round = study.rounds[page.history.slice(0, before).findLastIndex((seen) => seen?.sources.includes(source))];
  if (!round) return null;
  const chunks = chunksOf(study, round.id, source);
  // A rank says most in a part of the topic, and least in a probe.
  const searches = chunks.filter(({ purpose }) => purpose === 'search');
  for (const { id, query } of new Set([...searches, ...chunks])) {
    const retrieval = [...study.facts.retrievals(round.id, id)].find(({ url }) => isOwn(page, url));
    if (retrieval) return { round: round.label, rank: retrieval.rank, query };
  }
  return { round: round.label };
}

function countOthersOfSite({ facts }: Study, page: Page, round: number, source: string): number {
  const sites = [...new Set(page.urls.map(({ url }) => siteOf(url)))];
  const others = new Set<string>();
  for (const { source: by, url } of facts.retrievals(round)) {
    const isOnSite = by === source && sites.some((site) => url.includes(site) && siteOf(url) === site);
    if (isOnSite && !isOwn(page, url)) others.add(url);
  }
  return others.size;
}

function lastReturnInWords(source: string, last: AbsenceNote['last']): string {
  if (!last) return `${source} has never returned it.`;
  const place = last.rank === undefined ? '' : `, at rank ${last.rank} for: ${last.query}`;
  return `${source} last returned it in ${last.round}${place || '.'}`;
}

function evidenceInWords(
  { measured, exhaustive }: Search,
  status: Status | undefined,
  probes: readonly string[],
): string[] {
  if (probes.length > 0) {
    const doubt = status === 'unknown' ? ', which is too little to be sure' : '';
    return [`${counted(probes.length, 'probe')} did not find it${doubt}:`, ...probes.map((query) => `  ${query}`)];
  }
  if (status === 'unknown') return ['No probe has settled whether the engine has it.'];
  if (!measured) return ['This absence is unverified: the round was imported, or stored by release 1.0.0.'];
  return [
    exhaustive
      ? 'It was not probed itself, since the engine was shown to be exact.'
      : 'It was not probed itself. In a random sample of such pages, the engine had next to none.',
  ];
}

/** For each engine that lacks a page which matches in the round at place `t`. */
export function absenceNotes(study: Study, page: Page, t: number): AbsenceNote[] {
  const round = study.rounds[t];
  return study.sources.flatMap(({ name: source, searches }, s) => {
    const search = searches[t];
    const status = statusName(page.statuses[s]?.[t]);
    if (!round || !search || !capabilitiesOf(search.profile).showsCoverage || !ABSENT.includes(status)) return [];
    const chunks = chunksOf(study, round.id, source);
    const last = lastReturnOf(study, page, source, t);
    const probes = chunks.filter(({ sought }) => sought?.some((url) => isOwn(page, url))).map(({ query }) => query);
    const othersOfSite = countOthersOfSite(study, page, round.id, source);
    const ofSite = othersOfSite > 0 ? counted(othersOfSite, 'other URL') : 'nothing';
    const lines = [
      lastReturnInWords(source, last),
      ...evidenceInWords(search, status, probes),
      ...(chunks.length > 0 ? [`In this round it returned ${ofSite} of that site.`] : []),
    ];
    return [{ source, last, probes, othersOfSite, lines }];
  });
}
