import { groupsTally } from '../measures/content/groups.js';
import { contentOf, type TermRow } from '../measures/content/terms.js';
import { percent, whole } from '../wording.js';
import type { Claim, Finding, Method } from './claim.js';

export const TERMS_METHOD: Method = [
  'Terms',
  "Words of the main content, without the query's and each language's commonest. " +
    'A share is a mean over sites, from up to 300 random sites and about 900 pages. ' +
    'A difference is clear if a score test by site finds it among all terms (Bonferroni).',
];

function trendFinding({ comparison, term, share, otherShare, low, high, sites, ofSites }: TermRow): Finding {
  const isRising = comparison === 'rising';
  const other = otherShare ?? 0;
  const change = isRising
    ? `rose from ${percent(other)} to ${percent(share)}`
    : `fell from ${percent(share)} to ${percent(other)}`;
  const text =
    `The term "${term}" ${change} of a site's matching pages, on average. ` +
    `It ${isRising ? 'is now' : 'was'} on ${whole(sites)} of the ${whole(ofSites)} sites read.`;
  const numbers = isRising
    ? { estimate: share - other, low, high }
    : { estimate: other - share, low: -(high ?? 0), high: -(low ?? 0) };
  return { claim: 'term-change', ...numbers, text, method: TERMS_METHOD };
}

/** The term whose use changed most between the first round and the last, if that is clearly more than chance. */
export const termChange: Claim = {
  needs: [groupsTally],
  async find(scan) {
    const size = ({ share, otherShare }: TermRow): number => share - (otherShare ?? 0);
    const [greatest] = (await contentOf(scan)).terms
      .filter(({ comparison, clear }) => clear && (comparison === 'rising' || comparison === 'falling'))
      .sort((a, b) => size(b) - size(a));
    return greatest ? [trendFinding(greatest)] : [];
  },
};
