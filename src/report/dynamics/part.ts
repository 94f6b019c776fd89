import { shapesOf } from '../../analysis/measures/dynamics/traces.js';
import type { Study } from '../../analysis/study.js';
import type { Row } from '../../analysis/tables/table.js';
import type { PartTally } from '../compose.js';
import { paragraph, type Part } from '../model.js';
import { changeBlocks, currencyFinding } from './change.js';
import { crawlBlocks } from './crawls.js';
import { halfLifeFinding, lifespanBlocks } from './lifespans.js';
import { renewalBlocks } from './renewal.js';
import { dynamicsTally, type Dynamics } from './results.js';
import { rhythmBlocks } from './rhythm.js';

const LEFT_OUT = {
  texts:
    'Measures of texts, links and rates of change take a while on a study of this size. Add --dynamics to include them.',
  updates: 'Updates to main content take a while to find in a study of this size. Add --dynamics to include them.',
} as const;

function tablesOf({ study, traces, halfLives, turnover, siteCoverage }: Dynamics): Part['tables'] {
  const tables: Record<string, readonly Row[] | undefined> = {
    'half-life': halfLives,
    shapes: shapesOf(traces, study.view.fillGaps),
    turnover,
    'site-coverage': siteCoverage?.map((row) => ({ ...row, note: null })),
  };
  return Object.fromEntries(Object.entries(tables).flatMap(([name, rows]) => (rows ? [[name, rows]] : [])));
}

function partOf(dynamics: Dynamics): Part {
  const { leftOut, halfLives, study } = dynamics;
  const omission = leftOut && study.rounds.length > 1 ? [paragraph(LEFT_OUT[leftOut])] : [];
  const sections = [
    { id: 'lifespans', title: 'Dynamics: how long pages last', blocks: lifespanBlocks(dynamics) },
    { id: 'renewal', title: 'Dynamics: how fast the topic is renewed', blocks: renewalBlocks(dynamics) },
    { id: 'change', title: 'Dynamics: how pages change', blocks: [...changeBlocks(dynamics), ...omission] },
    { id: 'rhythm', title: 'Dynamics: when pages change', blocks: rhythmBlocks(dynamics) },
    { id: 'crawls', title: 'Dynamics: the crawled sites', blocks: crawlBlocks(dynamics) },
  ];
  return {
    findings: [halfLives?.[0]?.days ? halfLifeFinding(dynamics) : undefined, currencyFinding(dynamics)].filter(
      (each) => each !== undefined,
    ),
    sections: sections.filter(({ blocks }) => blocks.length > 0),
    tables: tablesOf(dynamics),
  };
}

/** The dynamics part of the report. Unless the view asks for all, it leaves out what would make a large study's report slow. */
export function dynamicsPart(study: Study): PartTally {
  const tally = dynamicsTally(study);
  return { add: (page) => tally.add(page), result: async () => partOf(await tally.result()) };
}
