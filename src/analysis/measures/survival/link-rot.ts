import { entryOf } from '../../../system/maps.js';
import { hasEvidence, type Observation, type Round } from '../../../model/facts.js';
import { FAILURES } from '../../../model/failures.js';
import { isFailure, isHostGone, isRead } from '../../../model/outcome.js';
import type { Page } from '../../classify/pages.js';
import { shareOf } from '../../inference/intervals.js';
import { SiteCount, isEnough } from '../../inference/sites.js';
import type { Study, Tally } from '../../study.js';
import { column, share } from '../../tables/table.js';
import { attemptsAt } from '../dynamics/page-texts.js';
import { measureTable, tooFewRounds } from '../measure.js';
import { COHORT } from './curves.js';

type Link = 'alive' | 'dead' | 'unknown';

/** Decides whether a link is dead. `status` gives that of the last reply, where one is on record. */
type RuleSet = (seen: Observation, status: () => number | undefined) => Link;

const OURS: RuleSet = ({ outcome }) => {
  if (outcome === 'unknown') return 'unknown';
  return outcome === 'inaccessible' ? 'dead' : 'alive';
};

/** As press accounts of Pew Research Center's "When Online Content Disappears" (2024) list them. */
const PEW_DEAD_STATUSES = new Set([204, 400, 404, 410, 500, 501, 502, 503, 523]);

/** A link is dead if its host has no name, or at one of nine statuses. Soft 404s, walls and time-outs are alive. */
const PEW: RuleSet = ({ outcome, reason }, status) => {
  if (isRead(outcome)) return 'alive';
  if (reason === 'no-such-host' || reason === 'not-found' || reason === 'gone') return 'dead';
  const answered = status();
  if (answered !== undefined) return PEW_DEAD_STATUSES.has(answered) ? 'dead' : 'alive';
  // With no status on record, only a host's silence or a faulty certificate shows that the link was tried.
  const isSilent = outcome === 'inaccessible' && isFailure(reason) && FAILURES[reason].unanswered;
  return isSilent || reason === 'tls' ? 'alive' : 'unknown';
};

const RULE_SETS = { topictrail: OURS, pew: PEW } as const;

type Counts = Readonly<Record<Link | 'deadSite', SiteCount>>;

const noCounts = (): Counts => ({
  alive: new SiteCount(),
  dead: new SiteCount(),
  unknown: new SiteCount(),
  deadSite: new SiteCount(),
});

export type LinkRotRow = {
  rules: string;
  cohort: string | null;
  pages: number;
  unknown: number;
  dead: number;
  deadSite: number;
  rot: number | null;
  low: number | null;
  high: number | null;
};

function rowOf(rules: string, cohort: string | null, all: readonly Counts[]): LinkRotRow {
  const sumOf = (link: keyof Counts): SiteCount => SiteCount.sum(all.map((counts) => counts[link]));
  const dead = sumOf('dead');
  const unknown = sumOf('unknown');
  const known = SiteCount.sum([dead, sumOf('alive')]);
  const interval = isEnough(known) ? shareOf(dead, SiteCount.sum([known, unknown]), unknown) : undefined;
  return {
    rules,
    cohort,
    pages: known.total,
    unknown: unknown.total,
    dead: dead.total,
    deadSite: sumOf('deadSite').total,
    rot: share(dead.total, known.total),
    low: interval?.low ?? null,
    high: interval?.high ?? null,
  };
}

/** As Pew did, it checks the pages of every earlier cohort once, in the last round, whatever they now say. */
export function linkRotTally(study: Study): Tally<LinkRotRow[]> {
  const { rounds } = study;
  const last = rounds.length - 1;
  const sets = Object.entries(RULE_SETS).map(([name, rules]) => ({ name, rules, cohorts: new Map<number, Counts>() }));
  const statusOf = (page: Page): number | undefined =>
    hasEvidence(rounds[last] as Round) ? attemptsAt(study, page)(last)?.status : undefined;
  return {
    add(page) {
      const seen = page.history[last];
      if (!seen || page.cohort < 0 || page.cohort === last) return;
      for (const { rules, cohorts } of sets) {
        const counts = entryOf(cohorts, page.cohort, noCounts);
        const link = rules(seen, () => statusOf(page));
        counts[link].add(page.site);
        if (link === 'dead' && isHostGone(seen.reason)) counts.deadSite.add(page.site);
      }
    },
    result: () =>
      sets.flatMap(({ name, cohorts }) => [
        rowOf(name, null, [...cohorts.values()]),
        ...rounds.flatMap(({ label }, t) => {
          const counts = cohorts.get(t);
          return counts ? rowOf(name, label, [counts]) : [];
        }),
      ]),
  };
}

export const linkRot = measureTable({
  name: 'link-rot',
  rowFor: 'rule set and cohort: its dead links in the last round',
  columns: [
    column('rules', 'string', 'topictrail, or pew for the rules of Pew Research Center (2024).'),
    COHORT,
    column('pages', 'integer', 'Pages that the rules call dead or alive.'),
    column('unknown', 'integer', 'Pages that they cannot judge.'),
    column('dead', 'integer', 'The dead ones.'),
    column('deadSite', 'integer', 'Of those, the ones whose whole host was gone.'),
    column('rot', 'number', 'dead / pages.'),
    column('low', 'number', 'The lower end of its 95% interval.'),
    column('high', 'number', 'The upper end.'),
  ],
  rows: (study) => (study.rounds.length < 2 ? tooFewRounds(2, study) : study.tally({ rows: linkRotTally(study) }).rows),
});
