import type { Study, Tally } from '../analysis/study.js';
import { viewInWords } from '../analysis/view.js';
import { counted } from '../system/printable.js';
import { findingsOf, headlinesOf } from './findings.js';
import type { Part, Report } from './model.js';
import { resultsTally, type Results } from './results.js';
import { engineSections } from './sections/engines.js';
import { growthSection } from './sections/growth.js';
import { lossSections } from './sections/loss.js';
import { methodsSection, type Provenance } from './sections/methods.js';
import { placesSection } from './sections/places.js';
import { discoverySections } from './sections/discovery.js';

/** The topic that a report is about. */
export interface Subject extends Provenance {
  readonly name: string;
  readonly description?: string;
  /** The label of a round that is not finished, and so counts in no table. */
  readonly openRound?: string;
}

/** A further part of the report. It is fed each page in the report's one scan, and placed before the methods. */
export type PartTally = Tally<Part | Promise<Part>>;

function mainPart(results: Results, { name }: Subject): Part {
  const { tables, study } = results;
  if (study.rounds.length === 0) {
    const finding = `There is nothing to show yet: no round has been finished. Collect one with "topictrail run ${name}".`;
    return { findings: [finding], sections: [], tables };
  }
  const sections =
    tables.totals.length === 0
      ? []
      : [growthSection, lossSections, engineSections, discoverySections, placesSection].flatMap((of) => of(results));
  return { headlines: headlinesOf(results), findings: findingsOf(results), sections, tables };
}

/** The whole report, from one scan of the study. What is known of its subject is needed only after that. */
export async function composeReport(
  pending: Promise<Subject>,
  study: Study,
  more: readonly PartTally[] = [],
): Promise<Report> {
  const main = resultsTally(study);
  for (const page of study.pages()) {
    main.add(page);
    for (const tally of more) tally.add(page);
  }
  const results = main.result();
  const subject = await pending;
  const parts = [mainPart(results, subject)];
  for (const tally of more) parts.push(await tally.result());

  const { name, description, query, openRound } = subject;
  const { rounds, view } = study;
  const period = [...new Set([results.first, results.last])].join(' to ');
  return {
    title: name,
    description,
    query,
    extent: [counted(rounds.length, 'round') + (period && `, ${period}`), ...viewInWords(view)].join(' · '),
    headlines: parts.flatMap(({ headlines = [] }) => headlines),
    findings: [
      ...parts.flatMap(({ findings }) => findings),
      ...(openRound === undefined ? [] : [`The round ${openRound} is not finished, and counts in nothing here.`]),
    ],
    sections: [
      ...parts.flatMap(({ sections }) => sections),
      ...(rounds.length > 0 ? [methodsSection(results, subject)] : []),
    ],
    tables: Object.fromEntries(parts.flatMap(({ tables }) => Object.entries(tables))),
  };
}
