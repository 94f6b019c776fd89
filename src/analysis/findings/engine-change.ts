import { counted } from '../../system/printable.js';
import { engineChangesOf, type Departure } from '../measures/drift/engine-changes.js';
import { flowsTally, type Flows } from '../measures/drift/flows.js';
import type { Study } from '../study.js';
import { capitalised, inRound, percent, range, sentence, whole } from '../wording.js';
import { exactly, unitOf, type Claim, type Finding, type Method } from './claim.js';

const METHOD: Method = [
  'Engine changes',
  "A round's rates of dropping and of taking up pages are compared with the engine's other finished rounds, allowing " +
    'for unequal gaps. The odds must differ at least 1.5-fold for dropping, or 2-fold for taking up.',
];

const pagesAffected = ({ estimate, pages }: Departure): number => Math.abs(estimate) * pages;

function changeFinding(study: Study, { rate, pages, least, most, usual, ...departure }: Departure): Finding {
  const source = study.sources[departure.source]?.name ?? '';
  const round = study.rounds[departure.round]?.label ?? '';
  // The estimate is a change in coverage, so dropping more pages makes it negative.
  const { estimate, low, high } =
    rate === 'dropped' ? { estimate: -departure.estimate, low: -departure.high, high: -departure.low } : departure;
  const share = range(least, most, percent);
  const matching = counted(pages, `matching ${unitOf(study)}`);
  const did =
    rate === 'dropped'
      ? sentence`dropped ${{ text: share, pages: { round, source, status: 'forgotten' } }} of the ${matching} that it had returned the round before`
      : `took up ${share} of the ${matching} that only other sources had returned the round before`;
  const text = sentence`The engine ${source} changed ${inRound(round)}: it ${did}, against ${percent(usual)} in its other rounds (95% interval for the ${estimate < 0 ? 'loss' : 'gain'}: ${sizeRange(low, high)} points).`;
  return { claim: 'engine-change', source, round, estimate, low, high, pages, text, method: METHOD };
}

function sizeRange(low: number, high: number): string {
  const ends = [low, high].map((end) => Math.abs(100 * end)).sort((a, b) => a - b);
  return ends.map((end) => end.toFixed(1)).join('–');
}

/** Where no test can be made of the last round, its plain counts are given. */
function droppedFinding(study: Study, flows: Flows, s: number): Finding[] {
  const dropped = flows[s]?.at(-1)?.dropped;
  if (!dropped || dropped.moved.total + dropped.inDoubt.total === 0) return [];
  const source = study.sources[s]?.name ?? '';
  const round = study.rounds.at(-1)?.label ?? '';
  const pages = dropped.pages.total;
  const numbers = exactly(dropped.moved.total, dropped.moved.total + dropped.inDoubt.total);
  const text =
    `${capitalised(inRound(round))}, ${source} dropped ${range(numbers.low, numbers.high, whole)} of the ` +
    `${counted(pages, `matching ${unitOf(study)}`)} that it had returned the round before. There are too few rounds or ` +
    'sites to tell whether that is unusual.';
  return [{ claim: 'pages-dropped', source, round, ...numbers, pages, text }];
}

export const engineChange = {
  needs: [flowsTally],
  find(scan): Finding[] {
    const { study } = scan;
    const flows = scan.resultOf(flowsTally);
    const { departures, tested } = engineChangesOf(study, flows);
    // Where both rates departed, the one that moved more pages tells of the change.
    const largestFirst = departures.toSorted((a, b) => pagesAffected(b) - pagesAffected(a));
    const changes = largestFirst
      .filter((one) => one === largestFirst.find(({ source, round }) => source === one.source && round === one.round))
      .map((departure) => changeFinding(study, departure));
    const untested = tested.flatMap((rounds, s) =>
      rounds.includes(study.rounds.length - 1) ? [] : droppedFinding(study, flows, s),
    );
    const names = study.sources.filter((_, s) => tested[s]?.length).map(({ name }) => name);
    if (changes.length > 0 || names.length === 0) return [...changes, ...untested];
    const who = names.length === 1 ? names[0] : 'any engine';
    const text = `There is no clear change at ${who}: in no round did it drop or take up ${unitOf(study)}s at a clearly unusual rate.`;
    return [
      { claim: 'no-engine-change', estimate: null, low: null, high: null, text, restsOn: names, method: METHOD },
      ...untested,
    ];
  },
} satisfies Claim;
