import type { Estimate } from '../../model/estimate.js';
import { isPast } from '../../model/facts.js';
import { capabilitiesOf } from '../../model/search.js';
import { counted } from '../../system/printable.js';
import { sumOf } from '../../system/sum.js';
import { ratioOf } from '../inference/intervals.js';
import { LEAST_SITES, SiteCount, isEnough } from '../inference/sites.js';
import { engineChangesOf, type Departure } from '../measures/drift/engine-changes.js';
import { flowsTally } from '../measures/drift/flows.js';
import { changesOf } from '../measures/drift/source-changes.js';
import { pagesIn, sourceSetsTally, type SourceSet } from '../measures/drift/source-sets.js';
import type { Scan } from '../scan.js';
import type { Study } from '../study.js';
import { count, inRound, listed, sentence, whole } from '../wording.js';
import { exactly, unitOf, type Claim, type Finding, type Method } from './claim.js';

const METHOD: Method = [
  'Growth',
  'It compares what the same sources found at both ends, without revisits, and assumes that their reach stayed the ' +
    'same. A source that changed is left out if another remains.',
];

const NO_GROWTH_IN_THE_PAST =
  'That is no measure of growth, since web archives hold more of some years than of others.';
const NO_GROWTH =
  'That is no measure of growth, which needs the same finished searches in both rounds, and results on ' +
  `${LEAST_SITES} sites or more.`;

/** What some sources found in one round. */
interface Found {
  readonly matches: SiteCount;
  /** Pages that they returned and that could not be judged. Any of them may match. */
  readonly unjudged: SiteCount;
}

/** The least share of their pages that some sources' searches found. A loose engine's search finds less than all. */
function leastReachOf({ sources }: Study, some: readonly number[], round: number): number {
  const loose = sources.filter(({ absences }, s) => some.includes(s) && absences[round] === 'in-doubt');
  return Math.min(1, ...loose.map(({ searches }) => searches[round]?.measured?.reach?.low ?? 1));
}

function foundBy(sources: readonly number[], sets: readonly SourceSet[] = []): Found {
  const theirs = sets.filter((set) => set.sources.some((s) => sources.includes(s)));
  return {
    matches: SiteCount.sum(theirs.map(({ matches }) => matches)),
    unjudged: SiteCount.sum(theirs.map(({ unjudged }) => unjudged)),
  };
}

/** The later count over the earlier. The interval spans every outcome that the unjudged pages might have had. */
function growthBetween(first: Found, last: Found): Estimate {
  const { low } = ratioOf((totalOf) => totalOf(last.matches) / (totalOf(first.matches) + totalOf(first.unjudged)));
  const { high } = ratioOf((totalOf) => (totalOf(last.matches) + totalOf(last.unjudged)) / totalOf(first.matches));
  const returned = ({ matches, unjudged }: Found): number => matches.total + unjudged.total;
  return { estimate: returned(last) / returned(first), low, high };
}

/** Widens an interval by all the pages that changes at the engines took from their results, or added to them. */
function allowingFor(
  departures: readonly Departure[],
  sets: readonly (readonly SourceSet[])[],
  growth: Estimate,
): Estimate {
  let { low, high } = growth;
  for (const { source, round, rate, estimate, pages, usual } of departures) {
    const returned = Math.max(1, foundBy([source], sets[round]).matches.total);
    // What the engine would have returned without the change, over what it did return.
    const factor =
      rate === 'dropped' ? (1 - usual) / (1 - usual - estimate) : Math.max(1, returned - estimate * pages) / returned;
    if (factor > 1) high *= factor;
    else low *= factor;
  }
  return { ...growth, low, high };
}

export function changeInWords({ estimate, low, high }: Estimate): string {
  const times = (ratio: number): string => ratio.toFixed(ratio < 10 ? 1 : 0);
  const change = (ratio: number): string => `${ratio < 1 ? '−' : '+'}${whole(Math.abs(100 * (ratio - 1)))}%`;
  if (low <= 1 && high >= 1) return `shows no clear change in size (95% interval: ${change(low)} to ${change(high)})`;
  if (estimate >= 2) return `grew ${times(estimate)}-fold (95% interval: ${times(low)}–${times(high)})`;
  const ends = [low, high].map((ratio) => Math.abs(100 * (ratio - 1))).sort((a, b) => a - b);
  const by = `by ${whole(Math.abs(100 * (estimate - 1)))}% (95% interval: ${ends.map(whole).join('–')}%)`;
  return `${estimate > 1 ? 'grew' : 'shrank'} ${by}`;
}

/** The sources that finished a search for everything in both rounds. */
const searchedInBoth = ({ sources }: Study, first: number, last: number): number[] =>
  [...sources.keys()].filter((s) =>
    [first, last].every((t) => {
      const search = sources[s]?.searches[t];
      return search?.finished && !capabilitiesOf(search.profile).isSampled;
    }),
  );

/** A list holds only what someone put on it, so it cannot show growth by itself. */
const canDiscover = ({ sources }: Study, some: readonly number[]): boolean =>
  sources.some(({ profile }, s) => {
    const { hasIndex, followsLinks } = capabilitiesOf(profile);
    return some.includes(s) && (hasIndex || followsLinks);
  });

/** Leaves out the sources that changed or were reconfigured, if others remain. */
function steadiestOf(study: Study, some: readonly number[], departures: readonly Departure[]): readonly number[] {
  const reconfigured = changesOf(study.sources).map((changes) => changes.some((change) => change?.detail));
  const steady = some.filter((s) => !reconfigured[s] && !departures.some(({ source }) => source === s));
  return canDiscover(study, steady) ? steady : some;
}

/**
 * With too few rounds to test the engines, all that they dropped may be a purge. Revisits show how much that is: this
 * is the pages that still match, found or not, over those that were found.
 */
function withDroppedPages(found: Found, sets: readonly SourceSet[] = []): number {
  return 1 + pagesIn(sets, ({ sources }) => sources.length === 0) / found.matches.total;
}

function growthFinding(scan: Scan): Finding | undefined {
  const { study } = scan;
  const { rounds, sources } = study;
  // A round in which nothing was searched says nothing of size, and a past round's count is that of an archive.
  const first = rounds.findIndex((round) => round.searches.length > 0 && !isPast(round));
  const last = rounds.findLastIndex((round) => !isPast(round));
  if (first < 0 || first === last) return undefined;

  const { departures, tested } = engineChangesOf(study, scan.resultOf(flowsTally));
  const used = steadiestOf(study, searchedInBoth(study, first, last), departures);
  const sets = scan.resultOf(sourceSetsTally);
  const before = foundBy(used, sets[first]);
  const after = foundBy(used, sets[last]);
  if (!isEnough(before.matches) && !isEnough(after.matches)) return undefined;
  const changes = departures.filter(({ source }) => used.includes(source));
  const isTested = used.some((s) => tested[s]?.length);
  const found = allowingFor(changes, sets, growthBetween(before, after));
  const growth = {
    estimate: found.estimate,
    low: found.low * leastReachOf(study, used, first),
    high: (found.high / leastReachOf(study, used, last)) * (isTested ? 1 : withDroppedPages(after, sets[last])),
  };
  if (!(growth.low > 0 && growth.high >= growth.low && growth.high < Infinity)) return undefined;

  const names = used.map((s) => sources[s]?.name ?? '');
  const who = names.length > 3 ? `the same ${names.length} sources` : listed(names);
  const unjudged = before.unjudged.total + after.unjudged.total;
  const text =
    `${canDiscover(study, used) ? 'The topic' : 'The listed part of the topic'} ` +
    `${changeInWords(growth)}: ${who} found ` +
    `${counted(before.matches.total, `matching ${unitOf(study)}`)} ${inRound(rounds[first]?.label ?? '')} and ` +
    `${whole(after.matches.total)} ${inRound(rounds[last]?.label ?? '')}` +
    (unjudged > 0 ? `, with ${whole(unjudged)} unknown.` : '.') +
    (changes.length > 0 ? ' The interval allows for the changes at the engines.' : '');
  return { claim: 'growth', ...growth, pages: before.matches.total, text, restsOn: names, method: METHOD };
}

/** The plain counts, for a study in which growth cannot be measured. */
function matchesFinding(scan: Scan): Finding {
  const { study } = scan;
  const sets = scan.resultOf(sourceSetsTally);
  const first = study.label(0);
  const round = study.label();
  const matches = pagesIn(sets.at(-1) ?? []);
  const unknown = sumOf(sets.at(-1) ?? [], ({ unjudged }) => unjudged.total);
  const now = { text: counted(matches, unitOf(study)), pages: matches > 0 ? { round, outcome: 'match' } : undefined };
  const before = count(pagesIn(sets[0] ?? []), { round: first, outcome: 'match' });
  const doubt = unknown > 0 && `, with ${whole(unknown)} unknown`;
  const latest = sentence`${now} matched ${inRound(round)}${doubt}`;
  const finding = { claim: 'matches', round, ...exactly(matches, matches + unknown) };
  if (sets.every((each) => pagesIn(each) === 0)) {
    const rounds = counted(study.rounds.length, 'round');
    return { ...finding, text: `Nothing in view has matched in ${rounds}, so there is nothing to chart.` };
  }
  if (first === round) return { ...finding, text: sentence`${latest}. Growth, loss and drift need a second round.` };
  const why = study.rounds.some(isPast) ? NO_GROWTH_IN_THE_PAST : NO_GROWTH;
  return { ...finding, text: sentence`${latest}, and ${before} ${inRound(first)}. ${why}` };
}

export const growth: Claim = {
  needs: [sourceSetsTally, flowsTally],
  find: (scan) => [growthFinding(scan) ?? matchesFinding(scan)],
};
