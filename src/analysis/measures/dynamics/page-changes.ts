import { entryOf } from '../../../system/maps.js';
import { DAY } from '../../../system/duration.js';
import { hostOf } from '../../../model/url.js';
import type { Study } from '../../study.js';
import { PAGE_URL, column, share, type Table } from '../../tables/table.js';
import { firstRoundIdf } from './changes.js';
import { PageWords, type Bag, type Degree } from './distances.js';
import { NO_TEXTS, Unsupported, mean, measureTable, quantile, tooFewRounds, type Measured } from '../measure.js';
import { textsIn, versionsOf } from './page-texts.js';

/** A week, a month and a quarter, where rounds are weekly as in the paper. */
const SPANS = [1, 4, 13];
/** Fewer pages have no band that holds 95% and leaves any out. */
const BAND_PAGES = 20;

interface Successive {
  readonly first: number;
  readonly next: number;
}

/** How one page changed while it was watched. */
export interface PageChange {
  readonly url: string;
  readonly readings: number;
  /** From its first reading to its last. */
  readonly days: number;
  readonly changes: readonly Degree[];
  /** Between its first version and its last. */
  readonly cumulative: Degree;
  /** For each span, its cosine distance over that many rounds, and that over as many more. */
  readonly successive: readonly (Successive | undefined)[];
}

const UNCHANGED: Degree = { cosineDistance: 0, wordDistance: 0 };

/** Each page of the topic that was read twice or more (Ntoulas, Cho and Olston 2004, section 4). */
export function* pageChangesOf(study: Study): Iterable<PageChange> {
  const textsOf = textsIn(study);
  const idf = firstRoundIdf(study);
  const dateOf = (round: number): number => study.rounds[round]?.date ?? NaN;
  for (const page of study.pages()) {
    const readings = page.cohort < 0 ? [] : textsOf(page);
    const first = readings[0];
    const last = readings.at(-1);
    if (!first || !last || first === last) continue;
    const words = versionsOf(readings).length > 1 ? new PageWords(idf) : undefined;
    const degree = (a: Bag = [], b: Bag = []): Degree => words?.degree(a, b) ?? UNCHANGED;

    const changes: Degree[] = [];
    // By the number of rounds since the first reading, for as long as a span can need them.
    const bags = new Map<number, Bag>();
    let bag: Bag = [];
    readings.forEach(({ round, text }, i) => {
      if (words && text !== readings[i - 1]?.text) {
        const before = bag;
        bag = words.bagOf(study.facts.text(text));
        if (i > 0) changes.push(degree(before, bag));
      }
      if (round - first.round <= 2 * Math.max(...SPANS)) bags.set(round - first.round, bag);
    });
    const successive = SPANS.map((span) => {
      const start = bags.get(0);
      const middle = bags.get(span);
      const end = bags.get(2 * span);
      return middle && end && { first: degree(start, middle).cosineDistance, next: degree(middle, end).cosineDistance };
    });
    const days = (dateOf(last.round) - dateOf(first.round)) / DAY;
    yield { url: page.url, readings: readings.length, days, changes, cumulative: degree(bags.get(0), bag), successive };
  }
}

type DegreeMeans = Record<'meanCosine' | 'meanWord' | 'cumulativeCosine' | 'cumulativeWord', number | null>;

function meansOf(pages: readonly PageChange[]): DegreeMeans {
  const each = pages.flatMap(({ changes }) => changes);
  return {
    meanCosine: mean(each.map(({ cosineDistance }) => cosineDistance)),
    meanWord: mean(each.map(({ wordDistance }) => wordDistance)),
    cumulativeCosine: mean(pages.map(({ cumulative }) => cumulative.cosineDistance)),
    cumulativeWord: mean(pages.map(({ cumulative }) => cumulative.wordDistance)),
  };
}

export type FrequencyRow = DegreeMeans & { changes: number; intervalDays: number | null; pages: number; share: number };

/**
 * The pages that were read in every round, by their number of changes: the mean interval, time watched / changes, and
 * the mean and cumulative degree of change (Ntoulas, Cho and Olston 2004, Figures 10, 13 and 14).
 */
export function frequencyOf(pages: readonly PageChange[], study: Study): Measured<FrequencyRow[]> {
  if (study.rounds.length < 2) return tooFewRounds(2, study);
  if (pages.length === 0) return NO_TEXTS;
  const steady = pages.filter(({ readings }) => readings === study.rounds.length);
  if (steady.length === 0) return new Unsupported('No page was read in every round. Choose fewer with --from.');
  const groups = new Map<number, PageChange[]>();
  for (const page of steady) entryOf(groups, page.changes.length, () => []).push(page);
  return [...groups]
    .sort(([a], [b]) => a - b)
    .map(([changes, group]) => ({
      changes,
      intervalDays: share(steady[0]?.days ?? NaN, changes),
      pages: group.length,
      share: group.length / steady.length,
      ...meansOf(group),
    }));
}

export type BandRow = {
  site: string | null;
  span: number;
  pages: number;
  band80: number;
  band90: number;
  band95: number;
  shuffled80: number;
  shuffled90: number;
  shuffled95: number;
};

const SHUFFLES = 15;

/** How far each page's first change is from the next change of the page that stands so many places on. */
const errorsOf = (pairs: readonly Successive[], shift: number): number[] =>
  pairs.map(({ first }, i) => Math.abs(first - (pairs[(i + shift) % pairs.length]?.next ?? first)));

/** Most pages do not change, so bands are narrow even where change foretells nothing. Pairing strangers shows that. */
function bandsOf(pairs: readonly Successive[]): Omit<BandRow, 'site' | 'span'> {
  const shifts = Array.from({ length: SHUFFLES }, (_, i) => Math.ceil(((i + 1) * pairs.length) / (SHUFFLES + 1)));
  const own = Float64Array.from(errorsOf(pairs, 0)).sort();
  const shuffled = Float64Array.from(shifts.flatMap((shift) => errorsOf(pairs, shift))).sort();
  return {
    pages: pairs.length,
    band80: quantile(own, 0.8),
    band90: quantile(own, 0.9),
    band95: quantile(own, 0.95),
    shuffled80: quantile(shuffled, 0.8),
    shuffled90: quantile(shuffled, 0.9),
    shuffled95: quantile(shuffled, 0.95),
  };
}

/**
 * Predictability: the half-widths of the bands y = x ± w that hold 80, 90 and 95% of pages, where x is a page's cosine
 * distance over its first `span` rounds and y that over the next (Ntoulas, Cho and Olston 2004, section 5).
 */
export function predictabilityOf(pages: readonly PageChange[], study: Study): Measured<BandRow[]> {
  if (study.rounds.length < 3) return tooFewRounds(3, study);
  const hosts = new Map<string, PageChange[]>();
  // The order in which pages were stored is chance, and must not decide which are paired.
  const inOrder = pages.toSorted((a, b) => (a.url < b.url ? -1 : 1));
  for (const page of inOrder) entryOf(hosts, hostOf(page.url), () => []).push(page);
  const groups = [[null, inOrder] as const, ...[...hosts].sort(([, a], [, b]) => b.length - a.length)];
  const rows = groups.flatMap(([host, group]) =>
    SPANS.flatMap((span, s) => {
      const pairs = group.flatMap(({ successive }) => successive[s] ?? []);
      return pairs.length < BAND_PAGES ? [] : { site: host, span, ...bandsOf(pairs) };
    }),
  );
  return rows.length > 0
    ? rows
    : new Unsupported(`This needs ${BAND_PAGES} pages that were read in three consecutive rounds.`);
}

const CHANGES = column('changes', 'integer', 'The times that a text differed from the one read before.');
const INTERVAL = column('intervalDays', 'number', 'The days watched for each change seen. Empty where none was.');
const DEGREES = [
  column('meanCosine', 'number', 'The mean cosine distance of a change.'),
  column('meanWord', 'number', 'The mean word distance of a change.'),
  column('cumulativeCosine', 'number', 'The cosine distance from the first version to the last.'),
  column('cumulativeWord', 'number', 'The word distance from the first version to the last.'),
];

export const pageChanges: Table = {
  name: 'page-changes',
  rowFor: 'page with a cohort that was read twice: how often and how much it changed',
  columns: () => [
    PAGE_URL,
    column('readings', 'integer', 'The rounds in which it was read.'),
    CHANGES,
    INTERVAL,
    ...DEGREES,
  ],
  *rows(study) {
    for (const page of pageChangesOf(study)) {
      const { url, readings, days, changes } = page;
      yield { url, readings, changes: changes.length, intervalDays: share(days, changes.length), ...meansOf([page]) };
    }
  },
};

export const frequency = measureTable({
  name: 'frequency',
  rowFor: 'number of changes, among the pages read in every round',
  columns: [
    CHANGES,
    INTERVAL,
    column('pages', 'integer', 'Pages that changed so many times.'),
    column('share', 'number', 'Their share of the pages read in every round.'),
    ...DEGREES,
  ],
  rows: (study) => frequencyOf([...pageChangesOf(study)], study),
});

export const predictability = measureTable({
  name: 'predictability',
  rowFor: 'host and span of rounds: how well past change foretells the next',
  columns: [
    column('site', 'string', 'The host. Empty for all pages together.'),
    column('span', 'integer', 'The rounds over which change is measured: 1, 4 or 13.'),
    column('pages', 'integer', 'Pages that were read at the start, middle and end of two spans.'),
    ...[80, 90, 95].map((percent) =>
      column(`band${percent}`, 'number', `For ${percent}% of pages, the two cosine distances differ by at most this.`),
    ),
    ...[80, 90, 95].map((percent) =>
      column(`shuffled${percent}`, 'number', `band${percent} by chance, with each page paired with others.`),
    ),
  ],
  rows: (study) => predictabilityOf([...pageChangesOf(study)], study),
});
