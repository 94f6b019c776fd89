import type { Estimate } from '../../../model/estimate.js';
import { sumOf } from '../../../system/sum.js';
import { votesFor } from '../../classify/codings.js';
import { shareInterval } from '../../inference/intervals.js';
import { Scan } from '../../scan.js';
import type { Study, Tally } from '../../study.js';
import { column, type Table } from '../../tables/table.js';
import { inRound } from '../../wording.js';
import { entryOf } from '../../../system/maps.js';
import { codedIn, codesGiven, type Coded } from './coded.js';

export type EstimateRow = {
  frame: string;
  drawn: boolean;
  framePages: number;
  coded: number;
  code: string;
  pages: number;
  share: number;
  low: number;
  high: number;
  estimatedPages: number;
};

interface Stratum {
  readonly pages: number;
  readonly coded: Coded[];
}

/** The pages that a sample was drawn from. */
interface Frame {
  readonly name: string;
  readonly pages: number;
  /** False where the sheet does not say how its pages were chosen. */
  readonly isDrawn: boolean;
  readonly strata: Map<string, Stratum>;
}

function drawnFrames(coded: readonly Coded[]): Frame[] {
  const frames = new Map<string, Frame>();
  for (const page of coded) {
    for (const { frame: name, framePages, stratum, stratumPages } of page.draws) {
      const frame = entryOf(frames, name, () => ({ name, pages: framePages, isDrawn: true, strata: new Map() }));
      entryOf(frame.strata, stratum, (): Stratum => ({ pages: stratumPages, coded: [] })).coded.push(page);
    }
  }
  return [...frames.values()];
}

/** The pages that match in the last round, with the ids of those that are coded. */
export function matchingTally(study: Study): Tally<{ pages: number; ids: Set<number> }> {
  const matching = { pages: 0, ids: new Set<number>() };
  return {
    add({ id, urls, history }) {
      if (history.at(-1)?.outcome !== 'match') return;
      matching.pages += 1;
      if (urls.some(({ url }) => study.judgements.ofUrl(url).length > 0)) matching.ids.add(study.pageId(id));
    },
    result: () => matching,
  };
}

function assumedFrame(scan: Scan, coded: readonly Coded[]): Frame {
  const { pages, ids } = scan.resultOf(matchingTally);
  const stratum = { pages, coded: coded.filter(({ id }) => id !== undefined && ids.has(id)) };
  const name = `matching pages ${inRound(scan.study.label())}`;
  return { name, pages, isDrawn: false, strata: new Map(stratum.coded.length > 0 ? [['', stratum]] : []) };
}

/** The share of the coded strata's pages that have some value. Each stratum counts by its size, not by its sample's. */
function weightedShare(strata: readonly Stratum[], valueOf: (page: Coded) => number): Estimate {
  const total = sumOf(strata, ({ pages }) => pages);
  const parts = strata.map(({ pages, coded }) => {
    const weight = pages / total;
    const notCoded = Math.max(0, 1 - coded.length / pages);
    return { weight, share: sumOf(coded, valueOf) / coded.length, spread: (weight ** 2 * notCoded) / coded.length };
  });
  const value = sumOf(parts, ({ weight, share }) => weight * share);
  const variance = sumOf(parts, ({ share, spread }) => spread * share * (1 - share));
  // The size of a simple random sample that would be as exact (Kish). Pages were drawn one by one, so sites play no
  // part.
  const worth = 1 / sumOf(parts, ({ spread }) => spread);
  const freedom = Math.max(1, sumOf(strata, ({ coded }) => coded.length) - 1);
  return shareInterval({ value, variance, freedom, sites: worth }, worth);
}

/** The part of a page's coders who gave it a code. */
const supportFor = (page: Coded, code: string): number =>
  page.isSettled ? Number(page.codes.includes(code)) : votesFor(page, code) / page.byCoder.size;

function rowsFor({ name, pages, isDrawn, strata: byName }: Frame): EstimateRow[] {
  const strata = [...byName.values()];
  const coded = strata.flatMap((stratum) => stratum.coded);
  // Nothing is known of a stratum in which no page was coded, so all of it widens the interval.
  const known = Math.min(1, sumOf(strata, (stratum) => stratum.pages) / pages);
  return codesGiven(coded).map((code) => {
    const share = weightedShare(strata, (page) => supportFor(page, code)).estimate;
    // The interval reaches from "only where all coders agree" to "wherever one of them says so".
    const { low } = weightedShare(strata, (page) => Math.floor(supportFor(page, code)));
    const { high } = weightedShare(strata, (page) => Math.ceil(supportFor(page, code)));
    return {
      frame: name,
      drawn: isDrawn,
      framePages: pages,
      coded: coded.length,
      code,
      pages: coded.filter(({ codes }) => codes.includes(code)).length,
      share,
      low: low * known,
      high: high * known + (1 - known),
      estimatedPages: Math.round(share * pages),
    };
  });
}

/** For each sample, the commonest code first. */
export function estimateRows(scan: Scan, coded: readonly Coded[]): EstimateRow[] {
  if (!coded.some(({ id }) => id !== undefined)) return [];
  const drawn = drawnFrames(coded);
  const frames = drawn.length > 0 ? drawn : [assumedFrame(scan, coded)];
  return frames.flatMap((frame) => rowsFor(frame).sort((a, b) => b.share - a.share));
}

export const codeEstimates: Table = {
  name: 'code-estimates',
  rowFor: 'sample and code, with an estimate for the whole topic',
  columns: () => [
    column('frame', 'string', 'The pages that the sample was drawn from.'),
    column(
      'drawn',
      'boolean',
      'Whether `sample` drew it. If not, the coded pages are only assumed to be a random sample.',
    ),
    column('framePages', 'integer', 'The pages in the frame.'),
    column('coded', 'integer', 'The pages of the sample that have been coded.'),
    column('code', 'string', 'The code.'),
    column('pages', 'integer', 'The coded pages for which it counts.'),
    column('share', 'number', 'Its estimated share of the frame. A disputed page counts by the part of its coders.'),
    column('low', 'number', 'The start of the 95% interval, which also spans the disputed pages.'),
    column('high', 'number', 'The end of that interval.'),
    column('estimatedPages', 'integer', 'The estimated number of pages in the frame that have the code.'),
  ],
  rows: (study) => estimateRows(new Scan(study, []), codedIn(study)),
};
