import { EXCLUDE } from '../../model/judgements.js';
import { counted } from '../../system/printable.js';
import { agreementRows } from '../measures/coding/agreement.js';
import { codedIn, isDisputed, type Coded } from '../measures/coding/coded.js';
import { estimateRows, matchingTally, type EstimateRow } from '../measures/coding/estimates.js';
import { LEAST_PAGES } from '../inference/sites.js';
import { percent, range, whole } from '../wording.js';
import { exactly, type Claim, type Finding, type Method } from './claim.js';

export const CODE_METHOD: Method = [
  'Code estimates',
  "Each stratum of a random sample counts by its size. The interval is Wilson's, widened to span the pages on which " +
    'coders disagree. Rows left blank are taken as not yet coded.',
];

function disagreementFinding(coded: readonly Coded[]): Finding[] {
  const open = coded.filter((each) => isDisputed(each) && !each.isSettled);
  const [overall] = agreementRows(coded);
  if (!overall && open.length === 0) return [];
  const alpha = typeof overall?.alpha === 'number' ? ` (Krippendorff's alpha ${overall.alpha.toFixed(2)})` : '';
  const onExcluding = open.filter(({ disputed, excludedWith }) => excludedWith || disputed.includes(EXCLUDE)).length;
  const excluding = onExcluding > 0 ? `, ${whole(onExcluding)} of them on "${EXCLUDE}"` : '';
  const text = [
    overall && `The coders agree in ${whole(overall.agreed)} of ${counted(overall.coded, 'shared case')}${alpha}.`,
    open.length > 0 &&
      `${counted(open.length, 'disagreement is', 'disagreements are')} not settled${excluding}: ` +
        'see the disagreements table.',
  ];
  return [
    {
      claim: 'coder-disagreement',
      ...exactly(open.length),
      pages: overall?.coded,
      text: text.filter(Boolean).join(' '),
    },
  ];
}

function commonestCodeFinding(row: EstimateRow | undefined): Finding[] {
  if (!row?.drawn || row.coded < LEAST_PAGES) return [];
  const { code, share, low, high, coded, framePages, frame } = row;
  const text =
    `In a coded sample of ${whole(coded)}, the commonest code is "${code}": about ${percent(share)} ` +
    `(95% interval: ${range(low, high, percent)}) of the ${whole(framePages)} ${frame}.`;
  return [{ claim: 'code-share', estimate: share, low, high, pages: coded, text, method: CODE_METHOD }];
}

/** What the coded sample says of the topic, and whether its coders agree. */
export const coding: Claim = {
  needs: [matchingTally],
  isOfOneRound: true,
  find(scan) {
    const coded = codedIn(scan.study);
    return [...commonestCodeFinding(estimateRows(scan, coded)[0]), ...disagreementFinding(coded)];
  },
};
