import { shapesOf } from '../../analysis/measures/dynamics/traces.js';
import type { Row } from '../../analysis/tables/table.js';
import { paragraph, type Part, type Section } from '../model.js';
import type { Paper } from '../papers.js';
import type { ReportPart } from '../parts.js';
import { changeBlocks } from './change.js';
import { crawlBlocks } from './crawls.js';
import { renewalBlocks } from './renewal.js';
import { dynamicsTally, type Dynamics } from './results.js';
import { rhythmBlocks } from './rhythm.js';

const LEFT_OUT = {
  texts:
    'Measures of texts, links and rates of change take a while on a study of this size. ' +
    'Add --dynamics to include them.',
  updates: 'Updates to main content take a while to find in a study of this size. Add --dynamics to include them.',
} as const;

function tablesOf({ study, traces, turnover, siteCoverage }: Dynamics): Part['tables'] {
  const tables: Record<string, readonly Row[] | undefined> = {
    shapes: shapesOf(traces, study.view.fillGaps),
    turnover,
    'site-coverage': siteCoverage?.map((row) => ({ ...row, note: null })),
  };
  return Object.fromEntries(Object.entries(tables).flatMap(([name, rows]) => (rows ? [[name, rows]] : [])));
}

function partOf(dynamics: Dynamics): Part {
  const { leftOut, study, pageActivity, rates, activity } = dynamics;
  const omission = leftOut && study.rounds.length > 1 ? [paragraph(LEFT_OUT[leftOut])] : [];
  const ofChange: Paper[] = ['ntoulas'];
  if (pageActivity) ofChange.push('calzarossa');
  if (rates) ofChange.push('brewington');
  const ofRhythm: Paper[] = activity?.length ? ['brewington', 'calzarossa'] : ['brewington'];
  const changes = [...changeBlocks(dynamics), ...omission];
  const sections: Section[] = [
    { id: 'renewal', title: 'How fast the topic is renewed', blocks: renewalBlocks(dynamics), papers: ['ntoulas'] },
    { id: 'change', title: 'How pages change', blocks: changes, papers: ofChange },
    { id: 'rhythm', title: 'When pages change', blocks: rhythmBlocks(dynamics), papers: ofRhythm },
    { id: 'crawls', title: 'The crawled sites', blocks: crawlBlocks(dynamics), papers: ['bordino'] },
  ];
  return {
    sections: sections.filter(({ blocks }) => blocks.length > 0),
    tables: tablesOf(dynamics),
  };
}

/**
 * The dynamics part of the report. Unless the view asks for all, it leaves out what would make a large study's report
 * slow.
 */
export const dynamicsPart: ReportPart = {
  needs: [dynamicsTally],
  write: async ({ scan }) => partOf(await scan.resultOf(dynamicsTally)),
};
