import { SURVIVAL_METHOD } from '../../analysis/findings/half-life.js';
import { LEAST_PAGES } from '../../analysis/inference/sites.js';
import { roundOverlapOf, shapesOf } from '../../analysis/measures/dynamics/traces.js';
import { curvesOf, livesTally, type Curve } from '../../analysis/measures/survival/curves.js';
import { halfLivesOf, halvingInWords, renewalHalving } from '../../analysis/measures/survival/half-life.js';
import { linkRotTally, type LinkRotRow } from '../../analysis/measures/survival/link-rot.js';
import { knownAt, statesByAgeTally, type StatesAtAge } from '../../analysis/measures/survival/loss-by-age.js';
import type { Scan } from '../../analysis/scan.js';
import { NONE, percent, period, whole } from '../../analysis/wording.js';
import { counted } from '../../system/printable.js';
import { figureOf, unitFor, type Series } from '../charts/series.js';
import { COLOURS, seriesColour } from '../charts/theme.js';
import { evenly, paragraph, type Figure, type Grid, type Part, type Section } from '../model.js';
import type { ReportPart } from '../parts.js';
import { dynamicsTally, supported, type Dynamics } from './results.js';

const MOST_COHORTS = 6;
const MOST_ROUNDS = 16;
const MOST_AGES = 6;

/** A curve, with ages in units of so many days. Only that of all pages has its band. */
export function survivalSeries({ cohort, steps }: Curve, unitDays: number): Omit<Series, 'colour'> {
  const later = steps.filter(({ age }) => age.to > 0);
  // The tail of a large curve may rest on a handful of pages.
  const least = (later[0]?.atRisk.total ?? 0) >= LEAST_PAGES ? LEAST_PAGES : 0;
  const points = later
    .filter(({ atRisk }) => atRisk.total >= least)
    .map(({ age, survival, band }) => ({ x: age.to / unitDays, y: survival, ...(cohort === null && band) }));
  return { name: cohort ?? 'All pages', points: [{ x: 0, y: 1 }, ...points] };
}

function survivalFigure([all, ...cohorts]: readonly Curve[]): Figure[] {
  if (!all) return [];
  const unit = unitFor(all.steps.at(-1)?.age.to ?? 0);
  const seriesOf = (curve: Curve, colour: string): Series => ({ ...survivalSeries(curve, unit.days), colour });
  const shared = { kind: 'lines', xLabel: `Age in ${unit.name}`, most: 1 } as const;
  const shown = evenly(cohorts, MOST_COHORTS).map((curve, place) => seriesOf(curve, seriesColour(place)));
  const note = 'A page ends at its final lapse. The curve, with its 95% band, is known only at the ages of the rounds.';
  return figureOf({ id: 'kaplan-meier', title: 'The share of pages that survive to each age', note }, [
    { ...shared, title: 'All pages', series: [seriesOf(all, COLOURS.match)] },
    shown.length > 1 && { ...shared, title: 'By cohort', series: shown },
  ]);
}

function lossGrid(byAge: readonly StatesAtAge[], { contentDrift }: Dynamics): Grid {
  const rows = evenly(byAge, MOST_AGES).map((states) => {
    const pages = knownAt(states).total;
    const shareOf = ({ total }: StatesAtAge['dead']): string => (pages > 0 ? percent(total / pages) : NONE);
    const drift = contentDrift?.find(({ ageDays }) => ageDays === states.age.to)?.contentDrift ?? null;
    const lost = [states.deadPage, states.deadSite, states.dead, states.noMatch].map(shareOf);
    return [period(states.age.to), whole(pages), ...lost, percent(drift), whole(states.unknown.total)];
  });
  const head = ['Age', 'Pages', 'Dead page', 'Dead site', 'Dead', 'Lost the term', 'Rewritten', 'Unknown'];
  const isShown = (_: unknown, column: number): boolean =>
    rows.some((row) => !['0', '0%', NONE].includes(row[column] ?? ''));
  const note =
    contentDrift &&
    'Rewritten is content drift: of the pages read, those whose main content is no longer nearly the same.';
  const title = 'What had become of pages at each age';
  return {
    kind: 'grid',
    title,
    note,
    head: head.filter(isShown),
    rows: rows.map((row) => row.filter(isShown)),
    detail: true,
  };
}

function linkRotInWords(rows: readonly LinkRotRow[]): string | undefined {
  const [ours, pew] = rows.filter(({ cohort }) => cohort === null);
  if (!ours?.dead || !pew?.pages || pew.unknown > ours.unknown) return undefined;
  return (
    `Of ${counted(pew.pages, 'earlier page')}, ${percent(pew.rot)} are now dead links by the rules of Pew Research ` +
    `Center (2024), against ${percent(ours.rot)} of ${whole(ours.pages)} by ours.`
  );
}

function tracesFigure({ study, traces }: Dynamics): Figure[] {
  const { fillGaps } = study.view;
  const places = evenly(
    study.rounds.map((_, t) => t),
    MOST_ROUNDS,
  );
  const overlap = [...roundOverlapOf(traces, study, places)];
  const rows = [...new Set(overlap.map(({ round }) => round))].map((name) => ({
    name,
    colour: COLOURS.match,
    points: overlap.filter(({ round }) => round === name).map(({ other, share }) => ({ x: other, y: share })),
  }));
  const shapes = shapesOf(traces, fillGaps).map(({ shape, share }) => ({ x: shape, y: share }));
  const gaps = fillGaps && fillGaps < study.rounds.length ? `Gaps of up to ${counted(fillGaps, 'round')}` : 'All gaps';
  const note =
    'Appeared: matches ever since it was found. Departed: in the first round, then gone. Plateau: ' +
    `found later, then gone. Resurrected: came back after a lapse.${fillGaps ? ` ${gaps} are filled.` : ''}`;
  return figureOf({ id: 'traces', title: 'How pages come and go', note }, [
    {
      title: 'Shapes of appearance traces',
      kind: 'bars',
      series: [{ name: 'Pages', colour: COLOURS.match, points: shapes }],
    },
    { title: "A round's matches that match in a later one", kind: 'cells', series: rows, most: 1 },
  ]);
}

const DEPARTURE = [
  'Persistence',
  "It runs from a page's first match to its last. " +
    'Bordino and others count only pages in both the first round and the last.',
] as const;

async function partOf(scan: Scan): Promise<Part> {
  const dynamics = await scan.resultOf(dynamicsTally);
  const { traces, births, study } = dynamics;
  const curves = supported(curvesOf(scan.resultOf(livesTally), study));
  if (!curves) return { sections: [] };

  const linkRot = scan.resultOf(linkRotTally);
  const renewal = renewalHalving(births, study);
  const { share = null, persistence = null } = shapesOf(traces, study.view.fillGaps).at(-1) ?? {};
  const sentences = [
    linkRotInWords(linkRot),
    renewal &&
      'The time until half of the matching pages were newer than the first round, ' +
        `which Ntoulas and others call the half-life, lies ${halvingInWords(renewal)}.`,
    share &&
      `${percent(share)} of pages came back after a lapse; from their first match to their last, ` +
        `they matched in ${percent(persistence)} of rounds.`,
  ].filter(Boolean);
  const section: Section = {
    id: 'lifespans',
    title: 'How long pages last',
    blocks: [
      ...(sentences.length > 0 ? [paragraph(sentences.join(' '))] : []),
      lossGrid(scan.resultOf(statesByAgeTally), dynamics),
      ...survivalFigure(curves),
      ...tracesFigure(dynamics),
    ],
    papers: ['ntoulas', 'bordino'],
    methods: share ? [SURVIVAL_METHOD, DEPARTURE] : [SURVIVAL_METHOD],
  };
  return { sections: [section], tables: { 'half-life': halfLivesOf(curves, births, study), 'link-rot': linkRot } };
}

export const lifespansPart: ReportPart = {
  needs: [dynamicsTally, livesTally, statesByAgeTally, linkRotTally],
  write: ({ scan }) => partOf(scan),
};
