import type { Estimate } from '../../../model/estimate.js';
import { BEHAVIOURS, type ProbeCounts } from '../../../model/measurement.js';
import { capabilitiesOf, type Search } from '../../../model/search.js';
import { counted } from '../../../system/printable.js';
import { percent, range, whole } from '../../wording.js';

/** Whether an engine's absences were checked before they counted. The question does not arise for other sources. */
export const isVerified = ({ profile, measured }: Search): boolean | null =>
  capabilitiesOf(profile).showsCoverage ? measured !== undefined : null;

const LIST = new Intl.ListFormat('en-GB');

export function shareInWords({ estimate, low, high }: Estimate): string {
  const interval = range(low, high, percent);
  return interval === percent(estimate) ? interval : `${percent(estimate)} (95% interval: ${interval})`;
}

/** How an engine behaved, in a sentence, if anything is known of that. */
export function behaviourInWords({ exhaustive, measured }: Search): string | undefined {
  if (exhaustive) return 'It answered exactly, as far as could be measured.';
  if (!measured?.behaviours.length) return undefined;
  return `It is loose: it ${LIST.format(measured.behaviours.map((behaviour) => BEHAVIOURS[behaviour]))}.`;
}

export const reachInWords = (reach: Estimate): string =>
  `The search reached ${shareInWords(reach)} of its matching pages.`;

export function probesInWords({ absent, probed, found }: ProbeCounts): string | undefined {
  if (absent === 0) return undefined;
  const missing =
    `The search did not return ${counted(absent, 'former result')} that still ` +
    `${absent === 1 ? 'matches' : 'match'}.`;
  if (probed === 0) return `${missing} None could be probed.`;
  const which = probed === absent ? 'Probes' : `Probes for ${whole(probed)} of them, drawn at random,`;
  return `${missing} ${which} found ${found === 0 ? 'none' : whole(found)}.`;
}
