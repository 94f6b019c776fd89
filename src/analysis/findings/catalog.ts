// A finding is a sentence that an author may quote. Each file here makes one kind of claim (claim.ts) from the counts
// of a shared scan, with intervals from inference/. Whatever shows a finding prints its text as it is.
import { Scan } from '../scan.js';
import { ROUND, SOURCE, column, type Row, type Table } from '../tables/table.js';
import { plain } from '../wording.js';
import { fromAbstracts } from './abstracts.js';
import { withCaveats } from './caveats.js';
import type { Claim, Finding } from './claim.js';
import { coding } from './coding.js';
import { completeness, revisiting } from './completeness.js';
import { engineChange } from './engine-change.js';
import { engineDifference } from './engine-difference.js';
import { halfLife } from './half-life.js';
import { loss } from './loss.js';
import { moves } from './moves.js';
import { captures, copies } from './past.js';
import { queries } from './queries.js';
import { revisedCounts } from './revised-counts.js';
import { revisitPeriod } from './revisit-period.js';
import { answerChange, citationsLapsed, topTurnover } from './samples.js';
import { size } from './size.js';
import { growthWithTemplates } from './template.js';
import { termChange } from './terms.js';

/** In the order in which a reader needs them. */
// prettier-ignore
const CLAIMS: readonly Claim[] = [
  queries,
  growthWithTemplates,
  engineChange,
  answerChange,
  loss,
  moves,
  copies,
  halfLife,
  engineDifference,
  citationsLapsed,
  topTurnover,
  size,
  termChange,
  coding,
  revisitPeriod,
  revisiting,
  revisedCounts,
  captures,
  completeness,
  fromAbstracts,
];

export async function findingsOf(scan: Scan, claims = CLAIMS): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const claim of scan.study.rounds.length > 0 ? claims : []) {
    findings.push(...withCaveats(scan.study, claim, await claim.find(scan)));
  }
  return findings;
}

export const FINDINGS_NEEDS = CLAIMS.flatMap(({ needs }) => needs);

export const findingRow = ({ claim, source, other, round, estimate, low, high, text, pages }: Finding): Row => ({
  claim,
  source: source ?? null,
  other: other ?? null,
  round: round ?? null,
  estimate,
  low,
  high,
  text: plain(text),
  pages: pages ?? null,
});

export const findings: Table = {
  name: 'findings',
  rowFor: "sentence of the report's findings",
  columns: () => [
    column('claim', 'string', 'The kind of claim, such as growth, size, engine-change or engine-difference.'),
    SOURCE,
    column('other', 'string', 'The source with which it is compared.'),
    ROUND,
    column('estimate', 'number', 'The number that the sentence is about.'),
    column('low', 'number', 'The start of its 95% interval.'),
    column('high', 'number', 'The end of that interval.'),
    column('text', 'string', 'The sentence.'),
    column('pages', 'integer', "The pages that it rests on: a rate's denominator."),
  ],
  async *rows(study) {
    yield* (await findingsOf(new Scan(study, FINDINGS_NEEDS))).map(findingRow);
  },
};
