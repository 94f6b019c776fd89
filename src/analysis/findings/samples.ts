import { isLapse } from '../../model/outcome.js';
import { counted } from '../../system/printable.js';
import { shareOf } from '../inference/intervals.js';
import { SiteCount, isEnough } from '../inference/sites.js';
import { hasNewModel } from '../measures/samples/answer-rounds.js';
import { citationsTally, hasChanged, type Citations } from '../measures/samples/citations.js';
import { newcomersIn, topListsTally } from '../measures/samples/top-lists.js';
import type { Study } from '../study.js';
import { capitalised, inRound, listed, percent, range, whole } from '../wording.js';
import { NO_NUMBERS, exactly, unitOf, type Claim, type Finding, type Method } from './claim.js';

const METHOD: Method = [
  'Answer engines',
  'Answers to one question are compared by the Jaccard overlap of what they cite. ' +
    'An engine has changed if two rounds overlap less than the repeats within them, by a jackknife over answers.',
];

const inPoints = (value: number | null): string => (100 * (value ?? 0)).toFixed(1);

function changeFinding(study: Study, citations: Citations): Finding | [] {
  const { source, t, change, models, before, cited } = citations;
  if (!hasChanged(change)) return [];
  const { estimate, low, high, within, between, answers } = change;
  const round = study.label(t);
  const text =
    `The answer engine ${source} changed ${inRound(round)}: its citations overlapped ${percent(between)} with those ` +
    `${inRound(study.label(before?.t ?? 0))}, ` +
    `against ${percent(within)} between repeats (${counted(answers, 'answer')}; ` +
    `95% interval for the loss: ${range(-high, -low, inPoints)} points).` +
    (hasNewModel(citations) ? ` The model that answered also changed, to ${listed(models)}.` : '');
  return { claim: 'engine-change', source, round, estimate, low, high, pages: cited.length, text, method: METHOD };
}

export const answerChange: Claim = {
  needs: [citationsTally],
  find(scan) {
    const rounds = scan.resultOf(citationsTally);
    const changes = rounds.flatMap((round) => changeFinding(scan.study, round));
    const tested = new Set(rounds.flatMap(({ source, change }) => (change ? source : [])));
    const steady = [...tested].filter((name) => !changes.some(({ source }) => source === name));
    if (steady.length === 0) return changes;
    const text =
      `There is no clear change in the citations of ${listed(steady)}, ` + 'beyond the variation between repeats.';
    return [...changes, { claim: 'no-answer-change', ...NO_NUMBERS, text, restsOn: steady, method: METHOD }];
  },
};

function lapsedFinding(study: Study, { source, t, cited }: Citations): Finding | [] {
  const known = new SiteCount();
  const lapsed = new SiteCount();
  const unknown = new SiteCount();
  for (const { site, history } of cited) {
    const outcome = history[t]?.outcome;
    (outcome === 'unknown' ? unknown : known).add(site);
    if (isLapse(outcome)) lapsed.add(site);
  }
  if (!isEnough(known)) return [];
  const all = SiteCount.sum([known, unknown]);
  const { low, high } = shareOf(lapsed, all, unknown);
  const estimate = lapsed.total / known.total;
  const dead = cited.filter(({ history }) => history[t]?.outcome === 'inaccessible').length;
  const round = study.label(t);
  const text =
    `Of ${counted(known.total, unitOf(study))} that ${source} cited ${inRound(round)}, ${whole(dead)} were dead and ` +
    `${whole(lapsed.total - dead)} did not match the query: ${percent(estimate)} together (95% interval: ` +
    `${range(low, high, percent)}).` +
    (unknown.total > 0 ? ` ${whole(unknown.total)} more could not be judged.` : '');
  return { claim: 'citations-lapsed', source, round, estimate, low, high, pages: known.total, text };
}

export const citationsLapsed: Claim = {
  needs: [citationsTally],
  isOfOneRound: true,
  find(scan) {
    const latest = scan.resultOf(citationsTally).filter(({ t }) => t === scan.study.rounds.length - 1);
    return latest.flatMap((round) => lapsedFinding(scan.study, round));
  },
};

export const topTurnover: Claim = {
  needs: [topListsTally],
  find(scan) {
    const { study } = scan;
    const latest = scan.resultOf(topListsTally).filter(({ t }) => t === study.rounds.length - 1);
    return latest.flatMap((list) => {
      const { source, t, pages, before } = list;
      const entered = newcomersIn(list)?.length;
      if (entered === undefined || pages.size === 0) return [];
      const round = study.label(t);
      const text =
        `${capitalised(inRound(round))}, ${whole(entered)} of the ` +
        `${counted(pages.size, unitOf(study))} at the top of ` +
        `${source} had not been there ${inRound(study.label(before?.t ?? 0))}.`;
      return { claim: 'top-turnover', source, round, ...exactly(entered), pages: pages.size, text };
    });
  },
};
