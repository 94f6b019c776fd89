import { counted } from '../../system/printable.js';
import type { Study, Tally } from '../study.js';
import { agree, inRound, whole } from '../wording.js';
import { exactly, unitOf, type Claim } from './claim.js';

function abstractsTally({ facts }: Study): Tally<{ matches: number; fromAbstract: number }> {
  const abstracts = new Set<number | undefined>(facts.abstracts());
  const counts = { matches: 0, fromAbstract: 0 };
  return {
    add({ history }) {
      const last = history.at(-1);
      if (last?.outcome !== 'match') return;
      counts.matches += 1;
      if (abstracts.has(last.document)) counts.fromAbstract += 1;
    },
    result: () => counts,
  };
}

/** Such a match shows that a work is on the topic, and not that its page is still there. A reader must be told. */
export const fromAbstracts: Claim = {
  needs: [abstractsTally],
  isOfOneRound: true,
  find(scan) {
    const { matches, fromAbstract } = scan.resultOf(abstractsTally);
    if (fromAbstract === 0) return [];
    const round = scan.study.label();
    const text =
      `Of the ${counted(matches, `matching ${unitOf(scan.study)}`)} ${inRound(round)}, ${whole(fromAbstract)} ` +
      `${agree(fromAbstract, 'was', 'were')} judged from a scholarly source's abstract, ` +
      'which cannot show that a page is still online.';
    return [{ claim: 'from-abstracts', round, ...exactly(fromAbstract), pages: matches, text }];
  },
};
