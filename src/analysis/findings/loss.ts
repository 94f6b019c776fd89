import { counted } from '../../system/printable.js';
import { sumOf } from '../../system/sum.js';
import { isEnough } from '../inference/sites.js';
import {
  inaccessibleAt,
  knownAt,
  shareAt,
  statesByAgeTally,
  type StatesAtAge,
} from '../measures/survival/loss-by-age.js';
import type { Scan } from '../scan.js';
import type { Study } from '../study.js';
import { cohortsTally } from '../tables/cohorts.js';
import { DAYS_IN_A_YEAR, agree, capitalised, count, inRound, percent, period, range, sentence } from '../wording.js';
import { exactly, unitOf, type Claim, type Finding, type Method } from './claim.js';

const METHOD: Method = [
  'Loss',
  'It is counted at the age nearest to a year at which enough pages were checked, over all cohorts, so that studies ' +
    'of different lengths can be compared. A dead site is a host that no longer answers, or is parked.',
];

/** An age within this share of a year is called a year. */
const NEARLY = 0.03;

const distanceFromAYear = ({ age }: StatesAtAge): number => Math.abs(Math.log(age.to / DAYS_IN_A_YEAR));

function lossFinding(study: Study, states: StatesAtAge): Finding {
  const pages = knownAt(states).total;
  const loss = shareAt(states, inaccessibleAt(states));
  const { deadSite, noMatch, unknown } = states;
  const age = distanceFromAYear(states) < NEARLY ? 'a year' : period(states.age.to);
  const onDeadSites = deadSite.total > 0 ? `, ${percent(deadSite.total / pages)} on dead sites` : '';
  const text =
    `${capitalised(age)} after their first match, ${percent(loss.estimate)} of ${counted(pages, unitOf(study))} were ` +
    `inaccessible (95% interval: ${range(loss.low, loss.high, percent)})${onDeadSites}.` +
    (noMatch.total > 0 ? ` Another ${percent(noMatch.total / pages)} no longer matched.` : '') +
    (unknown.total > 0 ? ` ${counted(unknown.total, `more ${unitOf(study)}`)} could not be judged.` : '');
  return { claim: 'loss', ...loss, pages, text, method: METHOD };
}

/** The plain counts of the last round, for a study with too few pages or sites for a rate. */
function disappearedFinding(scan: Scan): Finding[] {
  const round = scan.study.label();
  const rows = scan.resultOf(cohortsTally).filter((row) => row.round === round && row.cohort !== round);
  const gone = sumOf(rows, (row) => row.inaccessible);
  const changed = sumOf(rows, (row) => row.noMatch);
  const unknown = sumOf(rows, (row) => row.unknown);
  const pages = gone + changed + sumOf(rows, (row) => row.trel + row.intermittent);
  if (pages === 0) return [];
  const earlier = `${counted(pages, `earlier ${unitOf(scan.study)}`)}${unknown > 0 ? ' whose fate is known' : ''}`;
  const inaccessible = count(gone, { round, fate: 'disappeared', outcome: 'inaccessible' });
  const noMatch = count(changed, { round, fate: 'disappeared', outcome: 'no-match' });
  const were = agree(gone, 'was', 'were');
  const text = sentence`Of ${earlier}, ${inaccessible} ${were} inaccessible ${inRound(round)} and ${noMatch} no longer matched.`;
  return [{ claim: 'disappeared', round, ...exactly(gone + changed, gone + changed + unknown), pages, text }];
}

export const loss: Claim = {
  needs: [statesByAgeTally, cohortsTally],
  find(scan) {
    const supported = scan.resultOf(statesByAgeTally).filter((states) => isEnough(knownAt(states)));
    const [nearest] = supported.sort((a, b) => distanceFromAYear(a) - distanceFromAYear(b));
    return nearest ? [lossFinding(scan.study, nearest)] : disappearedFinding(scan);
  },
};
