import { counted } from '../../system/printable.js';
import { sumOf } from '../../system/sum.js';
import { cohortsTally } from '../tables/cohorts.js';
import { agree, count, inRound, sentence } from '../wording.js';
import { exactly, unitOf, type Claim } from './claim.js';

/** How many of the pages that matched before the last round have disappeared in it. */
export const loss: Claim = {
  needs: [cohortsTally],
  find(scan) {
    const round = scan.study.rounds.at(-1)?.label ?? '';
    const rows = scan.resultOf(cohortsTally).filter((row) => row.round === round && row.cohort !== round);
    const gone = sumOf(rows, (row) => row.inaccessible);
    const changed = sumOf(rows, (row) => row.noMatch);
    const unknown = sumOf(rows, (row) => row.unknown);
    const pages = gone + changed + sumOf(rows, (row) => row.trel + row.intermittent);
    if (pages === 0) return [];
    const earlier = `${counted(pages, `earlier ${unitOf(scan.study)}`)}${unknown > 0 ? ' whose fate is known' : ''}`;
    const lost = { round, fate: 'disappeared' };
    const text = sentence`Of ${earlier}, ${count(gone, { ...lost, outcome: 'inaccessible' })} ${agree(gone, 'was', 'were')} inaccessible ${inRound(round)} and ${count(changed, { ...lost, outcome: 'no-match' })} no longer matched.`;
    return [{ claim: 'disappeared', round, ...exactly(gone + changed, gone + changed + unknown), pages, text }];
  },
};
