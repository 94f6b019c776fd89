import { absenceIsEvidence } from '../../model/search.js';
import { fatesOf } from '../classify/fates.js';
import { cohortOf } from '../classify/pages.js';
import { ROUND, column, datetime, type Table } from './table.js';

const listed = (names: readonly string[] | undefined): string | null => (names?.length ? names.join(' ') : null);

/** The facts themselves, with enough beside them that importing the table gives the same fates and statuses. */
export const observations: Table = {
  name: 'observations',
  rowFor: 'round and URL that a source returned in it, that was imported for it, or that matched earlier',
  columns: () => [
    ROUND,
    column('date', 'datetime', 'When the round began.'),
    column('url', 'string', 'The URL.'),
    column('finalUrl', 'string', 'The end of its redirects: the URL itself where it was read and there were none.'),
    column('outcome', 'string', 'match, no-match, inaccessible or unknown.'),
    column('reason', 'string', 'Why it was inaccessible or unknown.'),
    column('type', 'string', "The document's type in this round."),
    column('cohort', 'string', 'The first round in which this URL matched, from that round on.'),
    column('fate', 'string', "This URL's fate: trel, intermittent, disappeared or unknown."),
    column('sources', 'string', 'The sources that returned it, separated by spaces.'),
    column('unfinished', 'string', 'The sources whose search in this round left its absences in doubt.'),
    column('asked', 'string', 'The sources that were asked in this round.'),
    column('settled', 'string', 'The sources that a probe showed not to have it.'),
    column('page', 'string', 'The earliest URL of its page, where that is another URL.'),
    column('roundNumber', 'integer', "The round's place in the study, from 1. It orders rounds of one date."),
    column('fromAbstract', 'boolean', "Whether it was judged from its source's abstract, and not from its own page."),
    column('matchedIn', 'string', "For a match: main, or template if it needs the site's menus or other shared text."),
    column('survivor', 'boolean', 'Whether a later round found the URL, and it was only traced back to this one.'),
  ],
  *rows(study) {
    const rounds = study.rounds.map(({ label, date, searches }) => ({
      label,
      date: datetime(date),
      asked: listed(searches.map(({ source }) => source)),
      unfinished: listed(searches.filter((search) => !absenceIsEvidence(search)).map(({ source }) => source)),
    }));
    const abstracts = new Set<number | undefined>(study.facts.abstracts());
    for (const page of study.pages()) {
      for (const { id, url, history } of page.urls) {
        const asSurvivor = study.asSurvivor(id);
        const fates = fatesOf(history);
        const cohort = rounds[cohortOf(history)]?.label ?? null;
        for (const [t, { label, date, asked, unfinished }] of rounds.entries()) {
          const seen = history[t] ?? asSurvivor[t];
          if (!seen) continue;
          const unredirected = seen.document === undefined ? null : url;
          yield {
            round: label,
            date,
            url,
            finalUrl: seen.final === undefined ? unredirected : study.facts.url(seen.final),
            outcome: seen.outcome,
            reason: seen.reason ?? null,
            type: seen.type ?? null,
            cohort: fates[t] ? cohort : null,
            fate: fates[t] ?? null,
            sources: listed(seen.sources),
            unfinished,
            asked,
            settled: listed(seen.settled),
            page: page.url === url ? null : page.url,
            roundNumber: t + 1,
            survivor: seen.survivor ?? false,
            fromAbstract: abstracts.has(seen.document),
            matchedIn: study.matchedIn(url, seen, t) ?? null,
          };
        }
      }
    }
  },
};
