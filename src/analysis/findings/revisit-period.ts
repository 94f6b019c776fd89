import { counted } from '../../system/printable.js';
import { isEnough } from '../inference/sites.js';
import { changeRatesTally } from '../measures/dynamics/change-rates.js';
import { supportedPlan } from '../measures/dynamics/currency.js';
import { Unsupported } from '../measures/measure.js';
import { period } from '../wording.js';
import { unitOf, type Claim, type Method } from './claim.js';

const METHOD: Method = [
  'How often to collect',
  'The currency of Brewington and Cybenko (2000), with deaths added to changes. It assumes that each page changes ' +
    'at a steady rate of its own, and that those rates follow a Weibull distribution.',
];

const TARGET = { alpha: 0.95, graceDays: 7 };

export const revisitPeriod: Claim = {
  needs: [changeRatesTally],
  find(scan) {
    const { study } = scan;
    const rates = scan.resultOf(changeRatesTally);
    if (rates instanceof Unsupported || !isEnough(rates.pages)) return [];
    const plan = supportedPlan(study, rates, TARGET);
    if (plan instanceof Unsupported) return [];
    const { periodDays: estimate, periodLow: low, periodHigh: high } = plan;
    const pages = rates.pages.total;
    const text =
      `A round every ${period(estimate)} would keep 95% of ${counted(pages, unitOf(study))} current to within a week ` +
      `(95% interval: ${period(low ?? estimate)} to ${period(high ?? estimate)}).`;
    return [{ claim: 'revisit-period', estimate, low, high, pages, text, method: METHOD }];
  },
};
