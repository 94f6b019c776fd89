import { counted } from '../../system/printable.js';
import { engineChangesOf, type Departure } from '../measures/drift/engine-changes.js';
import { flowsTally, type Flows } from '../measures/drift/flows.js';
import type { Study } from '../study.js';
import { agree, capitalised, inRound, listed, percent, range, whole } from '../wording.js';
import { NO_NUMBERS, exactly, unitOf, type Claim, type Finding, type Method } from './claim.js';

const METHOD: Method = [
  'Engine changes',
  "A round's rates of dropping and of taking up pages are compared with the engine's other finished rounds, allowing " +
    'for unequal gaps. The odds must differ at least 1.5-fold for dropping, or 2-fold for taking up.',
];

const pagesAffected = ({ estimate, pages }: Departure): number => Math.abs(estimate) * pages;

function changeFinding(study: Study, { rate, pages, least, most, usual, ...departure }: Departure): Finding {
  const source = study.sources[departure.source]?.name ?? '';
  const round = study.label(departure.round);
  // The estimate is a change in coverage, so dropping more pages makes it negative.
  const { estimate, low, high } =
    rate === 'dropped' ? { estimate: -departure.estimate, low: -departure.high, high: -departure.low } : departure;
  const did =
    rate === 'dropped'
      ? `dropped ${range(least, most, percent)} of its ${counted(pages, `matching ${unitOf(study)}`)}`
      : `took up ${range(least, most, percent)} of ${counted(pages, unitOf(study))} that only other sources had`;
  const interval = `${sizeRange(low, high)} points ${departure.estimate > 0 ? 'more' : 'less'}`;
  const text =
    `The engine ${source} changed ${inRound(round)}: it ${did}, against ${percent(usual)} in other rounds ` +
    `(95% interval: ${interval}).`;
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
  const round = study.label();
  const pages = dropped.pages.total;
  const numbers = exactly(Math.round(dropped.moved.total), Math.round(dropped.moved.total + dropped.inDoubt.total));
  const text =
    `${capitalised(inRound(round))}, ${source} dropped ${range(numbers.low, numbers.high, whole)} of the ` +
    `${counted(pages, `matching ${unitOf(study)}`)} that it had returned (too little data to test for a change).`;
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
    const text =
      `There is no clear change at ${listed(names)}: ` +
      `in no round did ${agree(names.length, 'it', 'one')} drop or take up ${unitOf(study)}s at an unusual rate.`;
    return [{ claim: 'no-engine-change', ...NO_NUMBERS, text, restsOn: names, method: METHOD }, ...untested];
  },
} satisfies Claim;
