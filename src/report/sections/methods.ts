import type { JudgementCounts } from '../../analysis/classify/judgements.js';
import type { Method } from '../../analysis/findings/claim.js';
import type { SearchRow } from '../../analysis/tables/searches.js';
import { viewInWords } from '../../analysis/view.js';
import { capabilitiesOf } from '../../model/search.js';
import { isoDay } from '../../system/clock.js';
import { isLive, isPast, type Round } from '../../model/facts.js';
import { counted } from '../../system/printable.js';
import { sumOf } from '../../system/sum.js';
import { VERSION } from '../../system/version.js';
import { evenly, type Block, type Definitions, type Grid, type Section } from '../model.js';
import { PAPERS } from '../papers.js';
import { ofRound, type Results } from '../results.js';
import { NONE, capitalised, listed, percent, whole } from '../../analysis/wording.js';

/** What a report says of its study beyond the counts. */
export interface Provenance {
  readonly query?: string;
  readonly match?: string;
  /** Two reports with the same digest rest on the same facts. */
  readonly digest: string;
  /** What the researcher's judgements did, if any were applied. */
  readonly judgements?: Omit<JudgementCounts, 'pagesOf'> & { readonly digest: string };
}

const ORIGINS: Readonly<Record<Round['origin'], string>> = {
  collected: 'collected',
  table: 'imported table',
  warc: 'imported WARC',
  past: 'web archive',
};

const MOST_NOTES = 12;

function costOf(searches: readonly SearchRow[]): string {
  const currencies = [...new Set(searches.flatMap(({ currency }) => currency ?? []))];
  const costIn = (currency: string): number =>
    sumOf(searches, (row) => (row.currency === currency ? (row.cost ?? 0) : 0));
  return currencies.map((currency) => `${costIn(currency).toFixed(2)} ${currency}`).join(' + ') || NONE;
}

function sourcesGrid({ study, tables }: Results): Grid {
  return {
    kind: 'grid',
    title: 'Sources',
    note: 'Chunks are the queries into which the topic was split. Totals are over all rounds.',
    head: ['Source', 'Type', 'Index', 'Scope', 'Searches finished', 'Chunks', 'Requests', 'Cost'],
    labels: 4,
    rows: study.sources.map(({ name, profile }) => {
      const { hasIndex } = capabilitiesOf(profile);
      const asked = tables.searches.filter(({ source, change }) => source === name && change !== 'left');
      return [
        name,
        profile.vendor,
        hasIndex ? profile.index : NONE,
        hasIndex ? [profile.scope, profile.country, profile.language].filter(Boolean).join(', ') : NONE,
        `${asked.filter(({ finished }) => finished).length} of ${asked.length}`,
        whole(sumOf(asked, ({ chunks }) => chunks)),
        whole(sumOf(asked, ({ requests }) => requests)),
        costOf(asked),
      ];
    }),
  };
}

function roundsGrid({ study, tables }: Results): Grid {
  const rounds = evenly(study.rounds, 24);
  return {
    kind: 'grid',
    title: 'Rounds',
    note: rounds.length < study.rounds.length ? `${rounds.length} of ${study.rounds.length} are shown.` : undefined,
    head: ['Round', 'Began (UTC)', 'Origin', 'Searches finished', 'Chunks', 'Requests', 'Checked', 'Unknown'],
    labels: 3,
    rows: rounds.map(({ label, date, origin, searches, past }) => {
      const others = ofRound(tables.reasons, label);
      const checked =
        sumOf(others, ({ pages }) => pages) + sumOf(ofRound(tables.growth, label), ({ matches }) => matches);
      const unknown = sumOf(others, ({ outcome, pages }) => (outcome === 'unknown' ? pages : 0));
      return [
        label,
        isoDay(date),
        past?.urls ? `${ORIGINS[origin]}, ${percent(past.captured / past.urls)} captured` : ORIGINS[origin],
        searches.length > 0 ? `${searches.filter(({ finished }) => finished).length} of ${searches.length}` : NONE,
        whole(sumOf(ofRound(tables.searches, label), ({ chunks }) => chunks)),
        whole(sumOf(searches, ({ requests }) => requests)),
        { text: whole(checked), pages: { round: label } },
        unknown > 0
          ? { text: `${whole(unknown)} (${percent(unknown / checked)})`, pages: { round: label, outcome: 'unknown' } }
          : '0',
      ];
    }),
    detail: true,
  };
}

function eventsOf({ tables }: Results): Block[] {
  const events = tables.searches.flatMap(({ round, source, change, changeDetail, finished, problem }) =>
    [
      change && `${capitalised(change)}${changeDetail ? ` (${changeDetail})` : ''}.`,
      finished === false && `Cut short${problem ? `: ${problem}` : '.'}`,
    ].flatMap((event) => (event ? [[round, source, event]] : [])),
  );
  if (events.length === 0) return [];
  const note =
    events.length > MOST_NOTES ? `The last ${MOST_NOTES} of ${events.length}; the searches table has all.` : undefined;
  const head = ['Round', 'Source', 'What happened'];
  const rows = events.slice(-MOST_NOTES);
  return [{ kind: 'grid', title: 'Changes and interruptions', note, head, labels: 3, rows, detail: true }];
}

function judgementsOf({ unit }: Results, judgements: Provenance['judgements']): string {
  if (!judgements) return 'None: every verdict is as recorded.';
  const { applied, rows, excludedPages, correctedVerdicts, codedPages, stoppedPages, digest } = judgements;
  return (
    `${whole(applied)} of ${whole(rows)} applied: ${counted(excludedPages, unit)} excluded, ` +
    `${counted(correctedVerdicts, 'verdict')} corrected, ${counted(codedPages, unit)} coded, ` +
    `${whole(stoppedPages)} no longer visited. Their digest is ${digest}`
  );
}

function termsOf(results: Results, { query, match, digest, judgements }: Provenance): Definitions {
  const { study, tables, unit } = results;
  const { rounds, view } = study;
  const dates = [...new Set([rounds[0], rounds.at(-1)].map((round) => isoDay(round?.date ?? 0)))];
  const versions = [...new Set(rounds.filter(isLive).map(({ version }) => version))];
  const pages = sumOf(tables.totals, (row) => row.pages);
  const urls = sumOf(tables.totals, (row) => row.urls);
  const filters = viewInWords(view);
  const rejudged = study.facts.rejudgings.map(({ number, at }) => `No. ${number} on ${isoDay(at)}`);
  const entries: [string, string | false][] = [
    [
      'Query',
      query === undefined
        ? 'None: every readable document matches.'
        : `${query} (${match === 'substring' ? 'matched as substrings' : 'matched as whole words'})`,
    ],
    ['Period', `${counted(rounds.length, 'round')}, ${dates.join(' to ')}`],
    [
      'Unit',
      unit === 'URL'
        ? 'The URL, as in the paper. Two addresses of one document count twice.'
        : 'The page: URLs that redirect to one document, name it as canonical or differ only in tracking parameters ' +
          `count once. ${counted(pages, 'matching page')} had ${counted(urls, 'URL')}.`,
    ],
    ['View', filters.length > 0 && filters.join('; ')],
    ['Judgements', judgementsOf(results, judgements)],
    ['Rejudged', rejudged.length > 0 && `${listed(rejudged)}. The revisions table lists what changed.`],
    ['Facts', digest],
    [
      'Software',
      `topictrail ${VERSION}${versions.some((version) => version !== VERSION) ? `; collected with ${listed(versions)}` : ''}`,
    ],
  ];
  return { kind: 'definitions', entries: entries.filter((entry): entry is [string, string] => entry[1] !== false) };
}

const RULES: Definitions = {
  kind: 'definitions',
  title: 'Terms',
  detail: true,
  entries: [
    ['Trel', 'Technically relevant: it matches, and has never lapsed since it first did.'],
    ['Intermittent', 'It matches again after a lapse: an earlier round in which it had disappeared.'],
    ['Disappeared', 'It matched before, and is now inaccessible at a second attempt, or was read and does not match.'],
    ['Unknown', 'There is no evidence either way, as behind a bot wall or robots.txt. It is never taken for a lapse.'],
    ['Forgotten', 'It matches and the source returned it before, but is shown to have it no longer.'],
    ['Recovered', 'It matches and the source returns it, having forgotten it in any earlier round.'],
    ['Missed', 'It matches and the source returns it for the first time, having left it uncovered before.'],
    ['Uncovered', 'It matches, and the source has never returned it.'],
    ['Precision', 'Of what a source returned with a known outcome, the share that matches. The rest is stale.'],
    ['Noise floor', 'The share of URLs that differed when a sample of queries was sent twice in one round.'],
  ],
};

const INTERVALS: Method = [
  'Intervals',
  'Sites are resampled (jackknife), as their pages live and die together. Intervals span unknown outcomes and ' +
    "unfinished searches, and allow for each claim's number of comparisons (Bonferroni).",
];

const methodsOf = ({ findings }: Results, sections: readonly Section[]): Method[] =>
  [...findings.map(({ method }) => method), ...sections.flatMap(({ methods = [] }) => methods)].filter(
    (method) => method !== undefined,
  );

/** The estimators by name alone, as a terminal has no room for their assumptions. */
function estimatorsInWords(methods: readonly Method[]): string {
  if (methods.length === 0) return '';
  const names = new Set(methods.flatMap(([, , estimator]) => estimator ?? []));
  return ` The findings use ${listed([...names, "a jackknife over sites with Bonferroni's correction"])}.`;
}

function assumptionsOf(methods: readonly Method[]): Block[] {
  const entries = [...new Map([INTERVALS, ...methods].map(([name, text]) => [name, text]))];
  return methods.length > 0
    ? [{ kind: 'definitions', title: 'Estimators and assumptions', entries, detail: true }]
    : [];
}

export function methodsSection(results: Results, provenance: Provenance, sections: readonly Section[]): Section {
  const past = results.study.rounds.filter(isPast).length;
  const imported = results.study.rounds.filter((round) => !isLive(round)).length - past;
  const papers = [...new Set(sections.flatMap((section) => section.papers ?? []))].map((paper) => PAPERS[paper]);
  const methods = methodsOf(results, sections);
  const text =
    'The method is that of Bar-Ilan and Peritz (2009, JASIST 60). In each round, every URL that a source returns or ' +
    'that matched before is downloaded and tested against the query.' +
    (papers.length > 0 ? ` Further measures follow ${listed(papers)}.` : '') +
    estimatorsInWords(methods) +
    (past > 0 ? ` ${counted(past, 'round was', 'rounds were')} made from web archives' captures instead.` : '') +
    (imported > 0
      ? ` ${counted(imported, 'round was', 'rounds were')} imported, and not collected in this way by topictrail.`
      : '');
  return {
    id: 'methods',
    title: 'Methods',
    blocks: [
      { kind: 'paragraph', text },
      termsOf(results, provenance),
      ...(results.study.sources.length > 0 ? [sourcesGrid(results)] : []),
      roundsGrid(results),
      ...eventsOf(results),
      ...assumptionsOf(methods),
      RULES,
    ],
  };
}
