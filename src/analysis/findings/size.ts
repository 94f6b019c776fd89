import { counted } from '../../system/printable.js';
import { sourceSetsTally, type SourceSet } from '../measures/drift/source-sets.js';
import {
  OPEN_WEB,
  listsOf,
  overlapsByScope,
  sizeByPage,
  sizeToQuote,
  type ScopeOverlaps,
} from '../measures/drift/topic-size.js';
import type { Study } from '../study.js';
import { inRound, range, whole } from '../wording.js';
import { unitOf, type Claim, type Finding, type Method } from './claim.js';

const METHOD: Method = [
  'Size',
  'Capture and recapture by the estimator of Chao (1989, Biometrics 45), ' +
    "which for a pair is Chapman's (1951). Engines " +
    'may differ in reach. It is too low if they favour the same pages, and too high if they favour different ones.',
  "Chao's estimator (1989)",
];

function sizeFinding(study: Study, sets: readonly SourceSet[], overlaps: ScopeOverlaps): Finding {
  const round = study.label();
  const { scope, all } = overlaps;
  const { seen, lists } = all;
  const { estimate, low, high } = sizeToQuote(overlaps, sets);
  const where = scope === OPEN_WEB ? '' : ` in the scope "${scope}"`;
  const suggests = `The overlap of ${lists.length} engines suggests`;
  const pages = counted(Math.round(estimate), unitOf(study));
  const interval = `(95% interval: ${range(low, high, whole)})`;
  const text =
    sizeByPage(all).estimate < estimate
      ? `${suggests} no more than the ${pages} known ${inRound(round)} ${interval}. ` +
        'There are more if they favour the same ones.'
      : `${suggests} ${pages}${where} ${inRound(round)} ${interval}, or more if they favour the same ones.`;
  const restsOn = lists.flatMap(({ sources }) => sources.map((s) => study.sources[s]?.name ?? ''));
  return { claim: 'size', round, estimate, low, high, pages: seen.total, text, restsOn, method: METHOD };
}

export const size: Claim = {
  needs: [sourceSetsTally],
  isOfOneRound: true,
  find(scan) {
    const { study } = scan;
    const sets = scan.resultOf(sourceSetsTally).at(-1) ?? [];
    const scopes = overlapsByScope(listsOf(study, study.rounds.length - 1), sets);
    return scopes.map((overlaps) => sizeFinding(study, sets, overlaps)).sort((a, b) => (b.pages ?? 0) - (a.pages ?? 0));
  },
};
