import type { Curve } from '../../analysis/measures/dynamics/survival.js';
import { roundOverlapOf, shapesOf } from '../../analysis/measures/dynamics/traces.js';
import { counted } from '../../system/printable.js';
import { COLOURS, seriesColour } from '../charts/theme.js';
import { evenly, paragraph, type Block, type Figure } from '../model.js';
import { percent, period } from '../../analysis/wording.js';
import { figureOf, unitFor, type Series } from '../charts/series.js';
import type { Dynamics } from './results.js';

const MOST_COHORTS = 6;
const MOST_ROUNDS = 16;

/** How long pages last, in a sentence. */
function halfLifeFinding({ curves, halfLives }: Dynamics): string | undefined {
  const all = halfLives?.[0];
  const last = curves?.[0]?.steps.at(-1);
  if (!all || !last) return undefined;
  if (all.days === null) {
    return `${percent(last.survival)} of pages still match ${period(last.age)} after they first did: their half-life is not yet reached.`;
  }
  const low = period(all.low ?? all.days);
  const high = all.high === null ? undefined : period(all.high);
  const interval = low === high ? '' : ` (95% interval: ${low} ${high ? `to ${high}` : 'or more'})`;
  return `Half of all pages have lapsed for good within ${period(all.days)} of their first match${interval}.`;
}

function survivalFigure([all, ...cohorts]: readonly Curve[]): Figure[] {
  if (!all) return [];
  const unit = unitFor(all.steps.at(-1)?.age ?? 0);
  const seriesOf = ({ cohort, steps }: Curve, colour: string): Series => ({
    name: cohort ?? 'All pages',
    colour,
    points: [
      { x: 0, y: 1 },
      ...steps.map(({ age, survival, low, high }) => ({
        x: age / unit.days,
        y: survival,
        ...(cohort === null && { low, high }),
      })),
    ],
  });
  const shared = { kind: 'steps', xLabel: `Age in ${unit.name}`, most: 1 } as const;
  const shown = evenly(cohorts, MOST_COHORTS).map((curve, place) => seriesOf(curve, seriesColour(place)));
  const note =
    'Kaplan-Meier estimates, with a 95% band. A page ends at its final lapse, placed midway from its last match. ' +
    'An unknown outcome ends no page.';
  return figureOf({ id: 'kaplan-meier', title: 'The share of pages that survive to each age', note }, [
    { ...shared, title: 'All pages', series: [seriesOf(all, COLOURS.match)] },
    shown.length > 1 && { ...shared, title: 'By cohort', series: shown },
  ]);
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
    'Appeared: matches ever since it was found. Departed: in the first round, then gone. Plateau: found later, then gone. ' +
    `Resurrected: came back after a lapse.${fillGaps ? ` ${gaps} are filled.` : ''}`;
  return figureOf({ id: 'traces', title: 'How pages come and go', note }, [
    {
      title: 'Shapes of appearance traces',
      kind: 'bars',
      series: [{ name: 'Pages', colour: COLOURS.match, points: shapes }],
    },
    { title: "A round's matches that match in a later one", kind: 'cells', series: rows, most: 1 },
  ]);
}

export function lifespanBlocks(dynamics: Dynamics): Block[] {
  const { curves, halfLives, traces, study } = dynamics;
  if (!curves) return [];
  const days = halfLives?.find(({ method }) => method === 'first-round')?.days;
  const { share = null, persistence = null } = shapesOf(traces, study.view.fillGaps).at(-1) ?? {};
  const sentences = [
    halfLifeFinding(dynamics),
    days && `The first round's pages were down to a half after ${period(days)}.`,
    share &&
      `${percent(share)} of pages came back after a lapse; from their first match to their last, they matched in ${percent(persistence)} of rounds.`,
  ];
  return [paragraph(sentences.filter(Boolean).join(' ')), ...survivalFigure(curves), ...tracesFigure(dynamics)];
}
