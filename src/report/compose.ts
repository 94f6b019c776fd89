import type { Scan } from '../analysis/scan.js';
import type { Study } from '../analysis/study.js';
import { viewInWords } from '../analysis/view.js';
import { NONE, listed, plain } from '../analysis/wording.js';
import { counted } from '../system/printable.js';
import type { Grid, Part, Report, Section } from './model.js';
import { MOST_DRAWN } from './charts/timeline.js';
import { PARTS } from './parts.js';
import { RESULTS_NEEDS, resultsOf } from './results.js';
import { methodsSection, type Provenance } from './sections/methods.js';
import { headlinesOf, leadingFindings } from './summary.js';

/** The topic that a report is about. */
export interface Subject extends Provenance {
  readonly name: string;
  readonly description?: string;
  /** The label of a round that is not finished, and so counts in no table. */
  readonly openRound?: string;
  /** The labels of the discarded rounds within the period. A reader must know that they were dropped. */
  readonly discarded?: readonly string[];
}

/** What is said where there are no findings yet, or where a round is missing from them. */
function noticesOf({ rounds }: Study, { name, openRound, discarded = [] }: Subject): string[] {
  const notices = [];
  if (rounds.length === 0) {
    notices.push(
      `There is nothing to show yet: no round has been finished. Collect one with "topictrail run ${name}".`,
    );
  }
  if (rounds.length > MOST_DRAWN)
    notices.push('Charts and their numbers show rounds at even steps. Exports have them all.');
  if (openRound !== undefined) notices.push(`The round ${openRound} is not finished, and counts in nothing here.`);
  for (const label of discarded) notices.push(`The round ${label} was discarded, and counts in nothing here.`);
  return notices;
}

const ZERO = /^0(?:\.0+)?%?$/;

/** A table without its columns of zeros. A zero can be a result, so its note names them. */
function withoutZeroColumns(grid: Grid): Grid {
  const { head, rows, labels = 1, note } = grid;
  const isAllZero = head.map((_, place) => {
    const cells = rows.map((row) => plain(row[place] ?? '')).filter((cell) => cell !== '' && cell !== NONE);
    return place >= labels && cells.length > 0 && cells.every((cell) => ZERO.test(cell));
  });
  const zeros = head.filter((_, place) => isAllZero[place]);
  if (zeros.length === 0 || zeros.length === head.length - labels) return grid;
  const kept = <T>(cells: readonly T[]): T[] => cells.filter((_, place) => !isAllZero[place]);
  const said = `Always 0, and not shown: ${listed(zeros)}.`;
  return { ...grid, head: kept(head), rows: rows.map(kept), note: note ? `${note} ${said}` : said };
}

const withoutZeros = (section: Section): Section => ({
  ...section,
  blocks: section.blocks.map((block) => (block.kind === 'grid' ? withoutZeroColumns(block) : block)),
});

export const REPORT_NEEDS = [...RESULTS_NEEDS, ...PARTS.flatMap(({ needs = [] }) => needs)];

export async function composeReport(subject: Subject, scan: Scan): Promise<Report> {
  const { study } = scan;
  const results = await resultsOf(scan);
  const parts: Part[] = [];
  for (const part of PARTS) parts.push(await part.write(results));
  const sections = results.tables.totals.length > 0 ? parts.flatMap((part) => part.sections) : [];

  const { rounds, view } = study;
  const period = [...new Set([results.first, results.last])].join(' to ');
  return {
    title: subject.name,
    description: subject.description,
    query: subject.query,
    extent: [counted(rounds.length, 'round') + (period && `, ${period}`), ...viewInWords(view)].join(' · '),
    headlines: headlinesOf(results),
    findings: [...leadingFindings(results.findings), ...noticesOf(study, subject)],
    sections: rounds.length > 0 ? [...sections, methodsSection(results, subject, sections)].map(withoutZeros) : [],
    tables: Object.fromEntries([results, ...parts].flatMap(({ tables = {} }) => Object.entries(tables))),
  };
}
