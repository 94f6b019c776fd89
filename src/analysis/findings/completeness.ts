import type { Search } from '../../model/search.js';
import { counted } from '../../system/printable.js';
import { sumOf } from '../../system/sum.js';
import { absenceIn } from '../classify/statuses.js';
import { pagesIn, sourceSetsTally } from '../measures/drift/source-sets.js';
import { discoveryRows } from '../tables/discovery.js';
import { reasonsTally } from '../tables/reasons.js';
import { agree, capitalised, count, inRound, listed, percent, range, sentence, whole } from '../wording.js';
import { exactly, unitOf, type Claim } from './claim.js';

/** The matching pages of the last round that no source returned. */
export const revisiting: Claim = {
  needs: [sourceSetsTally],
  isOfOneRound: true,
  find(scan) {
    const row = discoveryRows(scan.study, scan.resultOf(sourceSetsTally)).at(-1);
    if (!row?.revisitOnly || !row.revisitOnlyLow) return [];
    const { round, matches, revisitOnly, revisitOnlyLow } = row;
    const found = { text: range(revisitOnlyLow, revisitOnly, whole), pages: { round, found: 'revisit' } };
    const all = `${counted(matches, `matching ${unitOf(scan.study)}`)} ${inRound(round)}`;
    const text = sentence`${found} of the ${all} ${agree(revisitOnly, 'was', 'were')} found only by revisiting.`;
    return [{ claim: 'revisit-only', round, ...exactly(revisitOnlyLow, revisitOnly), pages: matches, text }];
  },
};

function searchesInWords(searches: readonly Search[]): string {
  if (searches.length === 0) return 'no search is on record';
  const cutShort = searches.filter(({ finished }) => !finished).map(({ source }) => source);
  if (cutShort.length > 0) {
    return (
      `the search of ${listed(cutShort)} was cut short, ` +
      `so what ${agree(cutShort.length, 'it', 'they')} did not return is in doubt`
    );
  }
  const loose = searches.filter((search) => absenceIn(search) === 'in-doubt').map(({ source }) => source);
  if (loose.length === 0) return 'every search was finished';
  return `every search was finished, but an absence from ${listed(loose)} counts only where a probe confirmed it`;
}

/** How much of the last round is in doubt. */
export const completeness: Claim = {
  needs: [sourceSetsTally, reasonsTally],
  isOfOneRound: true,
  find(scan) {
    const { study } = scan;
    const { label: round = '', searches = [] } = study.rounds.at(-1) ?? {};
    const others = scan.resultOf(reasonsTally).filter((row) => row.round === round);
    const unjudged = others.filter(({ outcome }) => outcome === 'unknown');
    const unknown = sumOf(unjudged, (row) => row.pages);
    const pages = pagesIn(scan.resultOf(sourceSetsTally).at(-1) ?? []) + sumOf(others, (row) => row.pages);

    let outcomes = pages > 0 && sentence` Every ${unitOf(study)} checked has a known outcome.`;
    if (study.view.unknownAs) {
      outcomes = [' Unknown outcomes are counted as inaccessible, so losses are at their greatest.'];
    } else if (unknown > 0) {
      const why = unjudged[0]?.reason ? `, most often ${unjudged[0].reason}` : '';
      const some = count(unknown, { round, outcome: 'unknown' });
      const rest = `(${percent(unknown / pages)}${why}), and ${agree(unknown, 'is', 'are')} not counted as lost.`;
      outcomes = sentence` Of ${counted(pages, unitOf(study))} checked, ${some} could not be judged ${rest}`;
    }
    const isUnsearchedPast = searches.length === 0 && study.rounds.at(-1)?.past !== undefined;
    const basis = isUnsearchedPast ? 'the outcomes come from web archives' : searchesInWords(searches);
    const text = sentence`${capitalised(inRound(round))}, ${basis}.${outcomes}`;
    return [{ claim: 'unknown-outcomes', round, ...exactly(unknown), pages, text }];
  },
};
