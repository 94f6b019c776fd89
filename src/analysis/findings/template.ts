import { counted } from '../../system/printable.js';
import { Scan } from '../scan.js';
import type { Study, Tally } from '../study.js';
import { inRound, sentence, whole } from '../wording.js';
import { unitOf, type Claim, type Finding } from './claim.js';
import { changeInWords, growth } from './growth.js';

/** A count that rests on templates by less than this share, or by fewer pages, is left as it is. */
const NOTABLE = { share: 0.1, pages: 3 };

interface Matches {
  readonly round: string;
  all: number;
  inTemplate: number;
}

/** The matches of the first and the last round. Only their texts have to be separated. */
function matchesTally(study: Study): Tally<Matches[]> {
  const places = new Set([0, study.rounds.length - 1]);
  const counts = [...places].map((t) => ({ t, round: study.label(t), all: 0, inTemplate: 0 }));
  return {
    add({ history, urls }) {
      for (const count of counts) {
        const { t } = count;
        if (history[t]?.outcome !== 'match') continue;
        count.all += 1;
        const matching = urls.filter((url) => url.history[t]?.outcome === 'match');
        if (matching.every((url) => study.matchedIn(url.url, url.history[t], t) === 'template')) count.inTemplate += 1;
      }
    },
    result: () => counts,
  };
}

const isNotable = ({ all, inTemplate }: Matches): boolean => inTemplate >= Math.max(NOTABLE.pages, NOTABLE.share * all);

async function withMainCounts(finding: Finding, scan: Scan): Promise<Finding> {
  const { study } = scan;
  const counts = study.view.matchIn === 'main' ? [] : scan.resultOf(matchesTally);
  const notable = counts.findLast(isNotable);
  if (!notable) return finding;

  const [inMain] =
    finding.claim === 'growth' ? await growth.find(new Scan(study.with({ matchIn: 'main' }), growth.needs)) : [];
  const { claim, estimate, low, high } = inMain ?? {};
  const isMeasured = claim === 'growth' && estimate && low && high;
  const left = counts.map(({ round, all, inTemplate }) => `${whole(all - inTemplate)} ${inRound(round)}`).join(' and ');
  // Growth rests on what the searches found, so the counts of all matches would not add up to it.
  const without = isMeasured ? `it ${changeInWords({ estimate, low, high })}` : `there were ${left}`;
  const note =
    `But ${whole(notable.inTemplate)} of all ${counted(notable.all, `matching ${unitOf(study)}`)} ` +
    `${inRound(notable.round)} ` +
    `match only in a site's template, such as its menu. Without them (--match-in main) ${without}.`;
  return { ...finding, text: sentence`${finding.text} ${note}` };
}

/** The claim of growth, with the numbers by main content too wherever much of the count rests on templates. */
export const growthWithTemplates: Claim = {
  needs: [...growth.needs, matchesTally],
  async find(scan) {
    const [first, ...others] = await growth.find(scan);
    return first ? [await withMainCounts(first, scan), ...others] : [];
  },
};
