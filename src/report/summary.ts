import type { Finding } from '../analysis/findings/claim.js';
import { agree, count, inRound, range, whole, type Sentence } from '../analysis/wording.js';
import { counted } from '../system/printable.js';
import { sumOf } from '../system/sum.js';
import type { Headline } from './model.js';
import { ofRound, type Results } from './results.js';

/** A long study may have dozens of findings of one kind. They come in order of importance. */
const MOST_OF_A_KIND = 6;
/** A longer label does not fit under a number. */
const LONGEST_LABEL = 7;

/** The findings with which the report opens. */
export function leadingFindings(findings: readonly Finding[]): Sentence[] {
  const shown = findings.filter(
    (finding) => findings.filter(({ claim }) => claim === finding.claim).indexOf(finding) < MOST_OF_A_KIND,
  );
  const left = findings.length - shown.length;
  const more = left > 0 ? [`The findings table has ${counted(left, 'smaller finding')} of the same kinds.`] : [];
  return [...shown.map(({ text }) => text), ...more];
}

/** The counts that stand in large type above the findings. */
export function headlinesOf({ first, last: round, tables, unit, sites }: Results): Headline[] {
  if (tables.totals.length === 0) return [];
  const matches = sumOf(ofRound(tables.growth, round), (row) => row.matches);
  const unjudged = sumOf(ofRound(tables.growth, round), (row) => row.unknown);
  const when = round.length > LONGEST_LABEL ? 'in the last round' : inRound(round);
  const matching = {
    value: count(matches, { round, outcome: 'match' }),
    label: `${agree(matches, `${unit} matches`, `${unit}s match`)} ${when}`,
  };
  const unknown = { value: count(unjudged, { round, outcome: 'unknown' }), label: 'could not be judged' };
  if (first === round) {
    return [matching, { value: whole(sites.length), label: agree(sites.length, 'site', 'sites') }, unknown];
  }

  const ever = sumOf(tables.totals, ({ pages }) => pages);
  const lost = sumOf(ofRound(tables.cohorts, round), (row) => row.inaccessible + row.noMatch);
  const { revisitOnly = null, revisitOnlyLow = null } = tables.discovery.at(-1) ?? {};
  const revisited = { text: range(revisitOnlyLow, revisitOnly, whole), pages: { round, found: 'revisit' } };
  return [
    matching,
    { value: count(ever, { outcome: 'match' }), label: 'matched in any round' },
    { value: count(lost, { round, fate: 'disappeared' }), label: `${agree(lost, 'has', 'have')} disappeared` },
    revisitOnly === null ? unknown : { value: revisited, label: 'found only by revisiting' },
  ];
}
