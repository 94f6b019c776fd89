import { TERMS_METHOD } from '../../analysis/findings/terms.js';
import { groupsTally } from '../../analysis/measures/content/groups.js';
import { languageName } from '../../analysis/measures/content/language.js';
import {
  contentOf,
  type TermComparison,
  type LanguageRow,
  type TermRow,
} from '../../analysis/measures/content/terms.js';
import { listed, percent, whole, type Sentence } from '../../analysis/wording.js';
import type { Definitions, Grid } from '../model.js';
import type { ReportPart } from '../parts.js';
import { ofRound } from '../results.js';

const MOST_LISTED = 10;
const MOST_UNCLEAR = 3;
const MOST_LANGUAGES = 4;
const MOST_IN_GRID = 5;
const LEAST_CHANGE_SHOWN = 0.05;

/** The comparisons that the report shows. */
const QUESTIONS: readonly { readonly label: string; readonly comparison: TermComparison; readonly against: string }[] =
  [
    { label: 'Rising', comparison: 'rising', against: 'The first round' },
    { label: 'Falling', comparison: 'falling', against: 'The last round' },
    { label: 'Lost pages', comparison: 'lost', against: 'Pages that lasted' },
    { label: 'Forgotten pages', comparison: 'forgotten', against: 'Pages still returned' },
  ];

const rowsOf = (terms: readonly TermRow[], wanted: TermComparison): TermRow[] =>
  terms.filter(({ comparison }) => comparison === wanted);

const wordList = (rows: readonly TermRow[], most = MOST_LISTED): string =>
  rows
    .slice(0, most)
    .map(({ term }) => term)
    .join(', ');

function languagesInWords(rows: readonly LanguageRow[], last: string): string {
  const earlier = rows.filter(({ round }) => round !== last);
  const shares = ofRound(rows, last)
    .filter(({ language }) => language !== null)
    .slice(0, MOST_LANGUAGES)
    .map(({ language, share }) => {
      const before = earlier.find((row) => row.language === language)?.share ?? 0;
      const hasChanged = earlier.length > 0 && Math.abs(share - before) >= LEAST_CHANGE_SHOWN;
      const change = hasChanged ? ` (at first ${percent(before)})` : '';
      return `${languageName(language ?? '')} ${percent(share)}${change}`;
    });
  return listed(shares);
}

function summaryOf(terms: readonly TermRow[], languages: readonly LanguageRow[], last: string): Definitions {
  const distinctive = rowsOf(terms, 'distinctive');
  const entries: [string, Sentence][] = [
    [distinctive[0]?.otherShare === null ? 'Common terms' : 'Distinctive terms', wordList(distinctive)],
    ['Languages', languagesInWords(languages, last)],
  ];
  const unclear: string[] = [];
  for (const { label, comparison } of QUESTIONS) {
    const rows = rowsOf(terms, comparison);
    const clear = rows.filter((row) => row.clear);
    if (clear.length > 0) entries.push([label, wordList(clear)]);
    else if (rows.length > 0) unclear.push(`${label.toLowerCase()} (${wordList(rows, MOST_UNCLEAR)})`);
  }
  entries.push(['May be chance', unclear.join('; ')]);
  return { kind: 'definitions', entries: entries.filter(([, text]) => text !== '') };
}

function differencesGrid(terms: readonly TermRow[]): Grid {
  return {
    kind: 'grid',
    title: 'The terms that differ most',
    note:
      "A share is that of a site's pages, as a mean over sites. Among thousands of terms some differ by chance, so " +
      'quote only those that are clear. The terms table has more.',
    head: ['Group', 'Compared with', 'Term', 'Sites', 'Share', 'Share there', 'Clear'],
    labels: 3,
    rows: QUESTIONS.flatMap(({ label, comparison, against }) =>
      rowsOf(terms, comparison)
        .slice(0, MOST_IN_GRID)
        .map(({ term, sites, ofSites, share, otherShare, clear }, place) => [
          place === 0 ? label : '',
          place === 0 ? against : '',
          term,
          `${whole(sites)} of ${whole(ofSites)}`,
          percent(share),
          percent(otherShare),
          clear ? 'yes' : 'no',
        ]),
    ),
    detail: true,
  };
}

export const contentPart: ReportPart = {
  needs: [groupsTally],
  async write({ scan, last }) {
    const { terms, languages } = await contentOf(scan);
    const summary = summaryOf(terms, languages, last);
    if (summary.entries.length === 0) return { sections: [] };
    const grid = differencesGrid(terms);
    const blocks = grid.rows.length > 0 ? [summary, grid] : [summary];
    return {
      sections: [{ id: 'content', title: 'What the topic is about', blocks, methods: [TERMS_METHOD] }],
      tables: { terms, languages },
    };
  },
};
