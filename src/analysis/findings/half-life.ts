import { counted } from '../../system/printable.js';
import { Unsupported } from '../measures/measure.js';
import { curveOf, livesTally, type Curve } from '../measures/survival/curves.js';
import { crossingOf, medianOf } from '../measures/survival/half-life.js';
import { period } from '../wording.js';
import { unitOf, type Claim, type Method } from './claim.js';

export const SURVIVAL_METHOD: Method = [
  'Survival',
  "Turnbull's estimator (1976, Journal of the Royal Statistical Society B 38), in which a page's final lapse lies " +
    'somewhere between its last match and the round that saw it gone. It assumes that all cohorts age alike.',
  "Turnbull's estimator (1976)",
];

/** Rounds must fall this close together, as a share of the age, for a single number to mean anything. */
const FINE_ENOUGH = 0.25;

/** The age at which the curve is a half, if its rate of loss is steady between two close rounds. */
function estimateOf(curve: Curve): number | null {
  const { before, after } = crossingOf(curve) ?? {};
  if (!before || !after || after.survival === 0) return null;
  const gap = after.age.to - before.age.to;
  if (gap > FINE_ENOUGH * after.age.to) return null;
  return before.age.to + (gap * Math.log(before.survival / 0.5)) / Math.log(before.survival / after.survival);
}

/** It is claimed only once the whole band has fallen to a half, with enough pages and sites still at risk. */
export const halfLife: Claim = {
  needs: [livesTally],
  find(scan) {
    const curve = curveOf(scan.resultOf(livesTally), scan.study);
    if (curve instanceof Unsupported) return [];
    const { pages, low, high } = medianOf(curve);
    if (low === null || high === null) return [];

    const estimate = estimateOf(curve);
    const half = `Half of ${counted(pages, unitOf(scan.study))} had lapsed for good`;
    // Web archives miss deaths more often than they miss live pages, so a curve with gaps gives only an upper end.
    if (scan.study.rounds.some(({ past }) => past && past.captured < past.urls)) {
      const text = `${half} within ${period(high)} of their first match. Gaps in the web archives hide how soon.`;
      return [{ claim: 'half-life', estimate: null, low: 0, high, pages, text, method: SURVIVAL_METHOD }];
    }
    const interval = `${period(low)} to ${period(high)}`;
    let text = `${half} ${interval} after their first match (95% interval).`;
    if (low === 0) text = `${half} within ${period(high)} of their first match. The rounds cannot show how soon.`;
    else if (estimate) text = `${half} ${period(estimate)} after their first match (95% interval: ${interval}).`;
    return [{ claim: 'half-life', estimate, low, high, pages, text, method: SURVIVAL_METHOD }];
  },
};
