import { counted } from '../../system/printable.js';
import type { Study, Tally } from '../study.js';
import { agree, whole } from '../wording.js';
import { exactly, unitOf, type Claim, type Method } from './claim.js';

const METHOD: Method = [
  'Moves',
  'A lapsed page has moved if one other address, which did not have its main content before, now clearly has it. ' +
    'A move to an address that was never visited is missed, so the count is a lower bound.',
];

/** The pages that have disappeared by the last round, and those of them that have moved. */
function movedTally(study: Study): Tally<{ lost: number; moved: number }> {
  const counts = { lost: 0, moved: 0 };
  return {
    add({ fates, urls }) {
      if (fates.at(-1) !== 'disappeared') return;
      counts.lost += 1;
      if (urls.some(({ id }) => study.movesFrom(id).length > 0)) counts.moved += 1;
    },
    result: () => counts,
  };
}

/** How much of the loss is only a change of address. */
export const moves: Claim = {
  needs: [movedTally],
  find(scan) {
    const { study } = scan;
    const round = study.label();
    if (study.view.followMoves) {
      const followed = study.moves().filter(({ to }) => to !== undefined).length;
      const text =
        `${counted(followed, 'move')} to a new address ${agree(followed, 'was', 'were')} followed, ` +
        'and not counted as loss or growth.';
      return followed === 0 ? [] : [{ claim: 'moves', round, ...exactly(followed), text: [text], method: METHOD }];
    }
    const { lost, moved } = scan.resultOf(movedTally);
    if (moved === 0) return [];
    const text =
      `Of all ${counted(lost, `lost ${unitOf(study)}`)}, at least ${whole(moved)} had moved to a new address. ` +
      `Add --follow-moves to count both addresses as one page.`;
    return [{ claim: 'moves', round, ...exactly(moved, lost), pages: lost, text: [text], method: METHOD }];
  },
};
