import { isPast } from '../../../model/facts.js';
import type { Study, Tally } from '../../study.js';
import { ROUND, column, share, type Table } from '../../tables/table.js';
import { birthsTally, type BirthRow } from './births.js';
import { linkTurnoverTally, type LinkRow } from './link-turnover.js';
import { attemptsAt, spellsOf, type Spell } from './page-texts.js';
import { MOST_SHINGLES, contentTurnover, type ContentRow } from './shingles.js';

type SizeRow = { meanBytes: number | null; meanWords: number | null };
export type TurnoverRow = BirthRow & Omit<ContentRow, 'words'> & LinkRow & SizeRow;

/** New content, and the mean size of a matching page (Ntoulas, Cho and Olston 2004, Figure 5). */
function contentTally(study: Study): Tally<(Omit<ContentRow, 'words'> & SizeRow)[]> {
  const { facts, rounds, view } = study;
  const spells: Spell[] = [];
  const sizes = rounds.map(() => ({ read: 0, sent: 0, bytes: 0 }));
  return {
    add(page) {
      const attemptIn = attemptsAt(study, page);
      for (const spell of spellsOf(page)) {
        spells.push(spell);
        sizes.slice(spell.from, spell.to + 1).forEach((size, i) => {
          const bytes = attemptIn(spell.from + i)?.size;
          size.read += 1;
          size.sent += Number(bytes !== undefined);
          size.bytes += bytes ?? 0;
        });
      }
    },
    result: () =>
      contentTurnover(spells, (id) => facts.text(id), rounds.length, view.exact ? Infinity : MOST_SHINGLES).map(
        ({ words, ...content }, t) => {
          const { read = 0, sent = 0, bytes = 0 } = sizes[t] ?? {};
          return { ...content, meanBytes: share(bytes, sent), meanWords: share(words, read) };
        },
      ),
  };
}

/** In a past round or just after one, what seems new may only have had no capture before. */
const NO_BIRTHS = {
  birthRate: null,
  newContent: null,
  newLinks: null,
  newLinksOnOldPages: null,
  newLinksOnNewPages: null,
};

/** How fast pages, their content and their links are replaced. It reads every text. */
export function turnoverOf(study: Study): TurnoverRow[] {
  const { births, content, links } = study.tally({
    births: birthsTally(study),
    content: contentTally(study),
    links: linkTurnoverTally(study),
  });
  const { rounds } = study;
  const isNearPast = (t: number): boolean => rounds.slice(Math.max(0, t - 1), t + 1).some(isPast);
  return births.map(
    (row, t) => ({ ...row, ...content[t], ...links[t], ...(isNearPast(t) && NO_BIRTHS) }) as TurnoverRow,
  );
}

export const turnover: Table = {
  name: 'turnover',
  rowFor: 'round: pages, content and links that are new or survive',
  columns: () => [
    ROUND,
    column(
      'birthRate',
      'number',
      "The share of the round's matching pages that never matched before. Empty in or after a past round.",
    ),
    column('survival', 'number', "Of the first round's matches with a known outcome now, the share that match."),
    column('newContent', 'number', "The share of the round's distinct 50-word shingles never seen before."),
    column('newLinks', 'number', "The share of the round's links never seen before."),
    column('matches', 'integer', 'Pages that match.'),
    column('firstSeen', 'integer', 'Pages that match for the first time.'),
    column('firstSeenByNewSource', 'integer', 'Those of them that only a source new in this round returned.'),
    column('survivors', 'integer', "The first round's matches that match now."),
    column('survivalUnknown', 'integer', "The first round's matches whose outcome now is unknown."),
    column('shingles', 'integer', 'Distinct shingles, scaled up where they were sampled.'),
    column('contentSurvival', 'number', "The share of the first round's shingles that are still found."),
    column('shingleSample', 'number', 'The share of shingles that was followed: 1 where the figures are exact.'),
    column('links', 'integer', 'Distinct links from matching pages.'),
    column('newLinksOnOldPages', 'number', 'The part of newLinks on pages that matched before.'),
    column('newLinksOnNewPages', 'number', 'The part of newLinks on pages first seen in this round.'),
    column('firstRoundLinks', 'integer', 'Links that the first round had too.'),
    column('laterLinksOnFirstPages', 'integer', "Other links on the first round's pages."),
    column('linkSurvival', 'number', "The share of the first round's links that are still there."),
    column('meanBytes', 'number', 'The mean size of a matching body as it was sent.'),
    column('meanWords', 'number', 'The mean number of words in a matching page.'),
  ],
  rows: turnoverOf,
};
