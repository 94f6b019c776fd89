// What web archives add to a study: the past rounds' share of captures, and the copies of lost pages.
import { counted } from '../../system/printable.js';
import { sumOf } from '../../system/sum.js';
import { copyOf, lossOf } from '../measures/copies.js';
import type { Study, Tally } from '../study.js';
import { agree, inRound, percent, whole } from '../wording.js';
import { exactly, unitOf, type Claim, type Method } from './claim.js';

const METHOD: Method = [
  'Past rounds',
  "Each URL is judged by a web archive's capture from the round's year or month: a successful one where there is " +
    'one, and the nearest to the middle. No capture is no evidence. Archives seldom capture a dead page and never a ' +
    'dead host, so the loss that they show is too low. Survivors, the URLs that only a later round found, are left ' +
    'out, since a page that was found later cannot have been lost before.',
];

/** The share of URLs with a capture. Its ends are those of the worst and the best past round. */
export const captures: Claim = {
  needs: [],
  isOfOneRound: true,
  find({ study }) {
    const rounds = study.rounds.flatMap(({ label, past }) => (past ? { label, ...past } : []));
    const survivors = study.view.withSurvivors ? 0 : Math.max(0, ...rounds.map((round) => round.survivors));
    const leftOut =
      survivors > 0
        ? `${counted(survivors, 'URL')} that only a later round found ${agree(survivors, 'is', 'are')} left out ` +
          "of the past rounds' counts, since survivors would hide loss."
        : '';
    const shares = rounds
      .filter(({ urls }) => urls > 0)
      .map(({ label, urls, captured }) => ({ label, share: captured / urls }))
      .sort((a, b) => a.share - b.share);
    const least = shares[0];
    const most = shares.at(-1);
    if (!least || !most)
      return leftOut ? [{ claim: 'survivors', ...exactly(survivors), text: leftOut, method: METHOD }] : [];

    const span =
      percent(least.share) === percent(most.share)
        ? `${percent(least.share)} of the URLs in ${shares.length > 1 ? 'each' : 'the'} past round`
        : `${percent(least.share)} of the URLs ${inRound(least.label)}, ` +
          `and at best ${percent(most.share)} ${inRound(most.label)}`;
    const sample = rounds.findLast((round) => round.sample)?.sample;
    const drawn = sample ? ` Those are a random sample of ${whole(sample.size)} of ${whole(sample.of)}.` : '';
    const text =
      `Web archives had captures of ${span}.${drawn} They seldom capture a dead page, ` +
      `so they show too little loss. ${leftOut}`;
    const estimate = sumOf(rounds, (round) => round.captured) / sumOf(rounds, (round) => round.urls);
    const pages = Math.max(...rounds.map((round) => round.urls));
    return [
      { claim: 'captured', estimate, low: least.share, high: most.share, pages, text: text.trim(), method: METHOD },
    ];
  },
};

interface CopyCounts {
  lost: number;
  checked: number;
  found: number;
}

function copiesTally(study: Study): Tally<CopyCounts> {
  const counts = { lost: 0, checked: 0, found: 0 };
  const hasCopies = study.facts.hasCopies();
  return {
    add(page) {
      if (!hasCopies || !lossOf(page)) return;
      const copy = copyOf(study, page);
      counts.lost += 1;
      if (copy) counts.checked += 1;
      if (copy?.address !== undefined) counts.found += 1;
    },
    result: () => counts,
  };
}

export const copies: Claim = {
  needs: [copiesTally],
  isOfOneRound: true,
  find(scan) {
    const { lost, checked, found } = scan.resultOf(copiesTally);
    if (checked === 0) return [];
    const unchecked = lost - checked;
    const rest =
      unchecked > 0 ? ` ${whole(unchecked)} ${agree(unchecked, 'has', 'have')} not been looked for yet.` : '';
    const text = `Of ${counted(lost, `lost ${unitOf(scan.study)}`)}, ${whole(found)} can still be read in a web archive.${rest}`;
    return [{ claim: 'copies', ...exactly(found, found + unchecked), pages: lost, text }];
  },
};
