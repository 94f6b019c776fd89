import { entryOf } from '../../../system/maps.js';
import type { Outcome } from '../../../model/outcome.js';
import type { Page } from '../../classify/pages.js';
import type { Study, Tally } from '../../study.js';
import { ROUND, column } from '../../tables/table.js';
import { byDepth, crawlDepthIn, crawlsOf, type CrawlDepth } from './depths.js';
import { Unsupported, measureTable, tooFewRounds, type Measured } from '../measure.js';
import { linksAt } from './page-texts.js';
import { finalLapseOf, shapeOf, traceOf } from './traces.js';

/**
 * Returns the function that gives a page's trace as a crawl alone would have it, without our revisits: a match that
 * the crawl did not come to is a 0. A page that no crawl ever came to keeps its own trace.
 */
function crawlTraceIn(study: Study): (page: Page) => string {
  const crawls = crawlsOf(study);
  return ({ history }) => {
    const trace = traceOf(history);
    const finders = crawls.filter((crawl) =>
      history.some((seen) => seen?.outcome === 'match' && seen.sources.includes(crawl)),
    );
    if (finders.length === 0) return trace;
    return trace.replace(/1/g, (_, t: number) => {
      if (finders.some((crawl) => history[t]?.sources.includes(crawl))) return '1';
      return study.rounds[t]?.searches.some(({ source }) => finders.includes(source)) ? '0' : '?';
    });
  };
}

export type ResurrectionRow = {
  round: string;
  depth: number | null;
  pages: number;
  breaks: number;
  stillMatching: number;
};

/**
 * The no-resurrection test: a page breaks it in a round from which it is missing, though found before and after
 * (Bordino and others 2008, section 4.4.1).
 */
export function resurrectionsTally(study: Study, crawlDepthOf: CrawlDepth): Tally<Measured<ResurrectionRow[]>> {
  const crawlTraceOf = crawlTraceIn(study);
  const byDepths = new Map<number | null, ResurrectionRow[]>();
  return {
    add(page) {
      if (page.cohort < 0) return;
      const trace = crawlTraceOf(page);
      const depth = crawlDepthOf(page);
      const rows = entryOf(byDepths, depth, () =>
        study.rounds.map(({ label }) => ({ round: label, depth, pages: 0, breaks: 0, stillMatching: 0 })),
      );
      for (let t = trace.indexOf('1') + 1, last = trace.lastIndexOf('1'); t < last; t++) {
        const row = rows[t];
        if (!row || trace[t] === '?') continue;
        row.pages += 1;
        if (trace[t] === '1') continue;
        row.breaks += 1;
        if (page.history[t]?.outcome === 'match') row.stillMatching += 1;
      }
    },
    result() {
      if (study.rounds.length < 3) return tooFewRounds(3, study);
      const inOrder = [...byDepths].sort(([a], [b]) => byDepth(a, b));
      return study.rounds.flatMap((_, t) => inOrder.flatMap(([, rows]) => (rows[t]?.pages ? rows[t] : [])));
    },
  };
}

type Explanation = 'inaccessible' | 'noMatch' | 'unlinked' | 'breaks';
export type GoneRow = Record<Explanation | 'links' | 'stillLinked', number> & { round: string };

function explanationOf(target: Outcome | undefined, isLinked: boolean): Explanation {
  if (target === 'inaccessible') return 'inaccessible';
  if (target === 'no-match') return 'noMatch';
  return isLinked ? 'breaks' : 'unlinked';
}

/**
 * The gone-is-gone test: where a page goes for good, each surviving page that linked to it must have changed, or else
 * a request for it must have failed. Resurrected pages take no part (Bordino and others 2008, section 4.4.2).
 */
export function goneIsGoneOf(study: Study): Measured<GoneRow[]> {
  if (study.rounds.length < 2) return tooFewRounds(2, study);
  const crawlTraceOf = crawlTraceIn(study);
  const departures = study.rounds.map(() => new Map<string, Page['id']>());
  const outcomes = new Map<Page['id'], Outcome | undefined>();
  for (const page of study.pages()) {
    const trace = page.cohort < 0 ? '' : crawlTraceOf(page);
    const t = finalLapseOf(trace);
    if (trace[t - 1] !== '1' || shapeOf(trace) === 'resurrected') continue;
    outcomes.set(page.id, page.history[t]?.outcome);
    for (const { url } of page.urls) departures[t]?.set(url, page.id);
  }

  const none = { links: 0, inaccessible: 0, noMatch: 0, unlinked: 0, breaks: 0, stillLinked: 0 };
  const rows = study.rounds.map(({ label }): GoneRow => ({ round: label, ...none }));
  for (const page of study.pages()) {
    const trace = page.cohort < 0 ? '' : crawlTraceOf(page);
    if (shapeOf(trace) === 'resurrected') continue;
    const linksIn = linksAt(study, page);
    rows.forEach((row, t) => {
      const gone = departures[t];
      if (!gone?.size || trace[t - 1] !== '1' || trace[t] !== '1') return;
      const targetsIn = (round: number): Set<number> =>
        new Set([...(linksIn(round) ?? [])].flatMap((url) => gone.get(url) ?? []));
      const before = targetsIn(t - 1);
      const after = before.size > 0 ? targetsIn(t) : before;
      for (const target of before) {
        const isLinked = after.has(target);
        row[explanationOf(outcomes.get(target), isLinked)] += 1;
        row.links += 1;
        row.stillLinked += Number(isLinked);
      }
    });
  }
  return rows.some(({ links }) => links > 0)
    ? rows.slice(1)
    : new Unsupported('No page that stayed had a link to one that went.');
}

export const resurrections = measureTable({
  name: 'resurrections',
  rowFor: 'round and crawl depth: pages that are missing, though found before and after',
  columns: [
    ROUND,
    column('depth', 'integer', 'The crawl depth. Empty for pages to which no link from a seed led.'),
    column('pages', 'integer', 'Pages found before and after this round, with a known outcome in it.'),
    column('breaks', 'integer', 'Those that lapsed in it, or that their crawl did not come to.'),
    column(
      'stillMatching',
      'integer',
      "The breaks that are the crawl's doing: a revisit showed that the page matched.",
    ),
  ],
  rows: (study) => study.tally({ rows: resurrectionsTally(study, crawlDepthIn(study)) }).rows,
});

export const goneIsGone = measureTable({
  name: 'gone-is-gone',
  rowFor: 'round: links to the pages that went for good in it',
  columns: [
    ROUND,
    column('links', 'integer', 'Links in the round before, from a page that stayed to one that went.'),
    column('inaccessible', 'integer', 'Those whose target was requested, and is gone.'),
    column('noMatch', 'integer', 'Those whose target no longer matches.'),
    column('unlinked', 'integer', 'Those whose target lives, where the page changed and dropped the link.'),
    column('breaks', 'integer', 'The rest: the link and its target are there, and the crawl did not come to it.'),
    column('stillLinked', 'integer', 'Of all these links, those that are still on their page.'),
  ],
  rows: goneIsGoneOf,
});
