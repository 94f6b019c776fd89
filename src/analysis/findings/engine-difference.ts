import type { Estimate } from '../../model/estimate.js';
import { intervalOf, shareOf, varianceByChance, withLeastVariance } from '../inference/intervals.js';
import { isEnough, resample, totals, type TotalOf } from '../inference/sites.js';
import { Flow, flowsTally, type Flows } from '../measures/drift/flows.js';
import { pairsOf } from '../measures/drift/source-sets.js';
import type { Study } from '../study.js';
import { listed, percent, range, whole } from '../wording.js';
import { NO_NUMBERS, unitOf, type Claim, type Finding, type Method } from './claim.js';

const METHOD: Method = [
  'Forgetting',
  'A page counts once for each round in which the engine could have dropped it. Two engines are compared on all the ' +
    'rounds that they share.',
];

/** In a large study the least difference is significant. One that is worth a sentence is at least this ratio. */
const LEAST_RATIO = 1.1;

/** An engine's forgetting over some rounds. A page counts once for each round in which it could have been dropped. */
interface Forgetting {
  readonly name: string;
  readonly flow: Flow;
  readonly rounds: number;
}

const least = ({ moved, pages }: Flow, totalOf = totals): number => totalOf(moved) / totalOf(pages);
const most = ({ moved, inDoubt, pages }: Flow, totalOf = totals): number =>
  (totalOf(moved) + totalOf(inDoubt)) / totalOf(pages);

const rateInWords = ({ flow }: Forgetting): string =>
  `${range(least(flow), most(flow), percent)} of ${whole(flow.pages.total)}`;

/** The engines' forgetting in the rounds that all of them share. */
function overSharedRounds({ rounds, sources }: Study, flows: Flows, engines: readonly number[]): Forgetting[] {
  const shared = [...rounds.keys()].filter((t) => engines.every((s) => flows[s]?.[t]));
  return engines.map((s) => ({
    name: sources[s]?.name ?? '',
    flow: Flow.sum(shared.flatMap((t) => flows[s]?.[t]?.dropped ?? [])),
    rounds: shared.length,
  }));
}

/** The first rate less the second. Its estimate is the least that doubt allows. */
function differenceOf(a: Flow, b: Flow, comparisons: number): Estimate {
  const byChance = varianceByChance(a.moved.total, a.pages.total, b.moved.total, b.pages.total);
  const intervalAt = (difference: (totalOf: TotalOf) => number): Estimate =>
    intervalOf(withLeastVariance(resample(difference), byChance), comparisons);
  const { estimate, low } = intervalAt((totalOf) => least(a, totalOf) - most(b, totalOf));
  const { high } = intervalAt((totalOf) => most(a, totalOf) - least(b, totalOf));
  return { estimate, low, high: Math.min(1, high) };
}

function differenceFinding(study: Study, pair: readonly Forgetting[], comparisons: number): Finding | [] {
  const [faster, slower] = pair.toSorted((a, b) => least(b.flow) - least(a.flow));
  if (!faster || !slower || least(faster.flow) < LEAST_RATIO * most(slower.flow)) return [];
  const difference = differenceOf(faster.flow, slower.flow, comparisons);
  if (!(difference.low > 0)) return [];
  const gap = [difference.low, difference.high].map((end) => (100 * end).toFixed(1)).join('–');
  const text =
    `The engine ${faster.name} forgot faster than ${slower.name}: ${rateInWords(faster)} ${unitOf(study)}s a round, ` +
    `against ${rateInWords(slower)} (95% interval: ${gap} points more).`;
  const pages = faster.flow.pages.total;
  return {
    claim: 'engine-difference',
    source: faster.name,
    other: slower.name,
    ...difference,
    pages,
    text,
    method: METHOD,
  };
}

function rateFinding(study: Study, engine: Forgetting): Finding {
  const { moved, pages, inDoubt } = engine.flow;
  const rate = shareOf(moved, pages, inDoubt);
  const text =
    `From one round to the next, ${engine.name} dropped ${rateInWords(engine)} ${unitOf(study)}s that still matched ` +
    `(95% interval: ${range(rate.low, rate.high, percent)}).`;
  return { claim: 'forgetting', source: engine.name, ...rate, pages: pages.total, text, method: METHOD };
}

export const engineDifference: Claim = {
  needs: [flowsTally],
  find(scan) {
    const { study } = scan;
    const flows = scan.resultOf(flowsTally);
    const isMeasured = (engines: readonly Forgetting[]): boolean => engines.every(({ flow }) => isEnough(flow.pages));
    const engines = [...flows.keys()].filter((s) => isMeasured(overSharedRounds(study, flows, [s])));
    const pairs = pairsOf(engines)
      .map((pair) => overSharedRounds(study, flows, pair))
      .filter(isMeasured);
    if (pairs.length === 0) {
      // With two rounds, the counts of the last one are already a finding.
      const alone = engines.flatMap((s) => overSharedRounds(study, flows, [s])).filter(({ rounds }) => rounds > 1);
      return alone.map((engine) => rateFinding(study, engine));
    }
    const differences = pairs.flatMap((pair) => differenceFinding(study, pair, pairs.length));
    if (differences.length > 0) return differences.sort((a, b) => (b.estimate ?? 0) - (a.estimate ?? 0));
    const names = [...new Set(pairs.flat().map(({ name }) => name))];
    const isInDoubt = pairs.flat().some(({ flow }) => flow.inDoubt.total > 0);
    const text =
      `There is no clear difference in how fast ${listed(names)} forget ${unitOf(study)}s` +
      (isInDoubt ? ', allowing for absences that are not established.' : '.');
    return [{ claim: 'no-engine-difference', ...NO_NUMBERS, text, restsOn: names, method: METHOD }];
  },
};
