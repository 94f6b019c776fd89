import type { Estimate } from '../../../model/estimate.js';
import type { Observation } from '../../../model/facts.js';
import { isHostGone } from '../../../model/outcome.js';
import { shareOf } from '../../inference/intervals.js';
import { SiteCount, isEnough } from '../../inference/sites.js';
import type { Page } from '../../classify/pages.js';
import type { Study, Tally } from '../../study.js';
import { column } from '../../tables/table.js';
import { Unsupported, measureTable, tooFewRounds } from '../measure.js';
import { AgeScale, type Age } from './age-scale.js';

/** `dead` is for an imported outcome that gives no reason. */
const STATES = ['matches', 'noMatch', 'deadPage', 'deadSite', 'dead', 'unknown'] as const;
type State = (typeof STATES)[number];

/** What had become of the pages that a round checked at one age. */
export type StatesAtAge = Readonly<Record<State, SiteCount>> & { readonly age: Age };

function countFor({ outcome, reason }: Observation, states: StatesAtAge): SiteCount {
  if (outcome === 'match') return states.matches;
  if (outcome === 'no-match') return states.noMatch;
  if (outcome === 'unknown') return states.unknown;
  if (reason === undefined) return states.dead;
  return isHostGone(reason) ? states.deadSite : states.deadPage;
}

/** Calls back once for each later age at which a page was seen. Of several rounds at one age, the last counts. */
export function atEachAge(page: Page, scale: AgeScale, use: (place: number, seen: Observation) => void): void {
  const { cohort, history } = page;
  let later = Infinity;
  for (let round = history.length - 1; cohort >= 0 && round > cohort; round -= 1) {
    const place = scale.placeOf(cohort, round);
    const seen = history[round];
    if (seen && place > 0 && place < later) use(place, seen);
    later = place;
  }
}

const checkedAt = (states: StatesAtAge): SiteCount => SiteCount.sum(STATES.map((state) => states[state]));
export const inaccessibleAt = ({ deadPage, deadSite, dead }: StatesAtAge): SiteCount =>
  SiteCount.sum([deadPage, deadSite, dead]);
export const knownAt = (states: StatesAtAge): SiteCount =>
  SiteCount.sum([states.matches, states.noMatch, inaccessibleAt(states)]);

export function statesByAgeTally({ rounds }: Study): Tally<StatesAtAge[]> {
  const scale = new AgeScale(rounds);
  const byAge = scale.ages.map(
    (age) => ({ age, ...Object.fromEntries(STATES.map((state) => [state, new SiteCount()])) }) as StatesAtAge,
  );
  return {
    add: (page) => atEachAge(page, scale, (place, seen) => countFor(seen, byAge[place] as StatesAtAge).add(page.site)),
    result: () => byAge.filter((states) => checkedAt(states).total > 0),
  };
}

/** The share of the pages with a known outcome. Its interval spans what the unknown outcomes leave open. */
export function shareAt(states: StatesAtAge, part: SiteCount): Estimate {
  return { ...shareOf(part, checkedAt(states), states.unknown), estimate: part.total / knownAt(states).total };
}

export const AGE = column('ageDays', 'number', 'Days since the pages first matched.');

export const lossByAge = measureTable({
  name: 'loss-by-age',
  rowFor: 'age at which pages were checked',
  columns: [
    AGE,
    column('pages', 'integer', 'Pages with a known outcome at this age.'),
    column('unknown', 'integer', 'Pages whose outcome is unknown.'),
    column('noMatch', 'integer', 'Pages that were read, and no longer match.'),
    column('inaccessible', 'integer', 'Pages that were gone.'),
    column('deadSite', 'integer', 'Of those, the ones whose whole host was gone or parked.'),
    column('deadPage', 'integer', 'The ones whose host still answered. An import with no reason is in neither.'),
    column('loss', 'number', 'inaccessible / pages.'),
    column('low', 'number', 'The lower end of its 95% interval.'),
    column('high', 'number', 'The upper end.'),
  ],
  rows(study) {
    if (study.rounds.length < 2) return tooFewRounds(2, study);
    const { byAge } = study.tally({ byAge: statesByAgeTally(study) });
    if (byAge.length === 0) return new Unsupported('No page was checked after its first match.');
    return byAge.map((states) => {
      const known = knownAt(states);
      const inaccessible = inaccessibleAt(states);
      const { estimate, ...interval } = shareAt(states, inaccessible);
      return {
        ageDays: states.age.to,
        pages: known.total,
        unknown: states.unknown.total,
        noMatch: states.noMatch.total,
        inaccessible: inaccessible.total,
        deadSite: states.deadSite.total,
        deadPage: states.deadPage.total,
        loss: known.total > 0 ? estimate : null,
        ...(isEnough(known) && interval),
      };
    });
  },
});
