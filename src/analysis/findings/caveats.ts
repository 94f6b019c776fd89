import { collectedQuery, isLive, type Round } from '../../model/facts.js';
import { changesOf } from '../measures/drift/source-changes.js';
import type { Study } from '../study.js';
import { inRound, listed, sentence } from '../wording.js';
import type { Claim, Finding } from './claim.js';

/** The settings of a topic that decide outcomes. */
const RULES = { query: 'the query', match: 'the way of matching', render: 'rendering', ocr: 'OCR' } as const;

/** A version as a number that rises, without its patch level. Any larger step may change how pages are judged. */
function releaseNumberOf(version: string): number {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  return major * 1000 + minor;
}

/** Each change, between the rounds that we collected, in how documents were judged. */
function ruleChangesOf({ rounds, facts }: Study): string[] {
  // A rejudging applies its release's rules to every earlier round.
  const rejudgedBy = releaseNumberOf(facts.rejudgings.at(-1)?.version ?? '0');
  const releaseOf = ({ version }: Round): number => Math.max(releaseNumberOf(version), rejudgedBy);
  const settingOf = ({ topic }: Round, key: string): unknown => (topic[key] === 'words' ? false : topic[key] || false);
  const live = rounds.filter(isLive);
  return live.flatMap((round, t) => {
    const before = live[t - 1];
    if (!before) return [];
    const changed = Object.entries(RULES).filter(([key]) => settingOf(before, key) !== settingOf(round, key));
    const names: string[] = changed.map(([, name]) => name);
    if (!names.includes(RULES.query) && collectedQuery(before) !== collectedQuery(round)) {
      names.push('the query that was searched for');
    }
    if (releaseOf(before) !== releaseOf(round)) names.push('the release that judged the pages');
    return names.length > 0 ? `${listed(names)} changed ${inRound(round.label)}` : [];
  });
}

const survivorsIn = ({ view, rounds }: Study): string[] =>
  view.withSurvivors && rounds.some(({ past }) => past?.survivors) ? ['survivors are counted, which hides loss'] : [];

/** Each reconfiguration of a source that the finding depends on. For a finding of one round, only those in it. */
function sourceChangesFor({ rounds, sources }: Study, finding: Finding): string[] {
  const names = [finding.source, finding.other, ...(finding.restsOn ?? [])];
  const used = sources.filter(({ name }) => names.includes(name));
  return changesOf(used).flatMap((changes, s) => {
    const labels = rounds
      .map(({ label }) => label)
      .filter((label, t) => changes[t]?.detail !== undefined && (finding.round ?? label) === label);
    return labels.length > 0 ? `${used[s]?.name} was reconfigured ${listed(labels.map(inRound))}` : [];
  });
}

/** A claim's findings, each followed by any change of rules or sources that touches it. */
export function withCaveats(study: Study, claim: Claim, findings: readonly Finding[]): Finding[] {
  const ruleChanges = claim.isOfOneRound ? [] : [...ruleChangesOf(study), ...survivorsIn(study)];
  return findings.map((finding) => {
    const changes = [...ruleChanges, ...sourceChangesFor(study, finding)];
    return changes.length > 0 ? { ...finding, text: sentence`${finding.text} Note that ${listed(changes)}.` } : finding;
  });
}
