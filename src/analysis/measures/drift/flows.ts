import type { Measurement } from '../../../model/measurement.js';
import { capabilitiesOf } from '../../../model/search.js';
import type { Page } from '../../classify/pages.js';
import { isCovered } from '../../classify/statuses.js';
import { SiteCount } from '../../inference/sites.js';
import type { Study, Tally } from '../../study.js';

/** Pages that could have gone from returned to absent between two rounds, or the other way, and how many did. */
export class Flow {
  readonly pages = new SiteCount();
  readonly moved = new SiteCount();
  /** Those that may have moved, as their absence is not established. */
  readonly inDoubt = new SiteCount();

  static sum(flows: Iterable<Flow>): Flow {
    const all = new Flow();
    for (const flow of flows) all.addAll(flow);
    return all;
  }

  addAll(other: Flow, factor = 1): void {
    this.pages.addAll(other.pages, factor);
    this.moved.addAll(other.moved, factor);
    this.inDoubt.addAll(other.inDoubt, factor);
  }
}

/** What one engine did, since the round before, with the pages that match in both rounds. */
export interface RoundFlows {
  /** Of the pages that it returned then, those that it has dropped. */
  readonly dropped: Flow;
  /**
   * Of the pages that only other sources returned then, those that it has taken up. An engine takes up new pages far
   * more readily than those that it has long ignored, so the two are counted apart.
   */
  readonly takenUp: readonly [fresh: Flow, older: Flow];
}

/** For each source and round, its flows. There are none unless it is an engine that was asked then and just before. */
export type Flows = readonly (readonly (RoundFlows | undefined)[])[];

/** Where the budget allowed probes of only a sample of the absent pages, that sample settles most of the doubt. */
function probed(dropped: Flow, measured: Measurement | undefined): Flow {
  if (!measured?.unknownGone) return dropped;
  const { low, high } = measured.unknownGone;
  const flow = new Flow();
  flow.pages.addAll(dropped.pages);
  flow.moved.addAll(dropped.moved);
  flow.moved.addAll(dropped.inDoubt, low);
  flow.inDoubt.addAll(dropped.inDoubt, high - low);
  return flow;
}

export function flowsTally({ sources }: Study): Tally<Flows> {
  const joined = sources.map(({ searches }) => searches.findIndex(Boolean));
  const engines = sources.map(({ searches }, s) => {
    const isMeasured = searches.map((search) => search && capabilitiesOf(search.profile).showsCoverage);
    const since = joined[s] ?? 0;
    return {
      since,
      // A source that joins later brings other pages, and the rate would change though the engine did not.
      others: joined.flatMap((round, other) => (other !== s && round <= since ? other : [])),
      rounds: searches.map((_, t): RoundFlows | undefined =>
        isMeasured[t] && isMeasured[t - 1] ? { dropped: new Flow(), takenUp: [new Flow(), new Flow()] } : undefined,
      ),
    };
  });

  function addAt({ site, cohort, history, statuses }: Page, engine: (typeof engines)[number], s: number): void {
    const own = statuses[s] ?? [];
    for (let t = cohort + 1; t < history.length; t += 1) {
      const flows = engine.rounds[t];
      if (!flows || history[t]?.outcome !== 'match' || history[t - 1]?.outcome !== 'match') continue;
      const before = own[t - 1];
      const wasReturned = isCovered(before);
      // An engine's first round finds pages of every age at once, so what it lacked then is like no later round's.
      const couldTakeUp = !wasReturned && before !== 'unknown' && t - 1 > engine.since;
      if (!wasReturned && !(couldTakeUp && engine.others.some((other) => isCovered(statuses[other]?.[t - 1]))))
        continue;
      const flow = wasReturned ? flows.dropped : flows.takenUp[cohort === t - 1 ? 0 : 1];
      flow.pages.add(site);
      if (own[t] === 'unknown') flow.inDoubt.add(site);
      else if (isCovered(own[t]) !== wasReturned) flow.moved.add(site);
    }
  }

  return {
    add(page) {
      if (page.cohort >= 0) engines.forEach((engine, s) => addAt(page, engine, s));
    },
    result: () =>
      engines.map(({ rounds }, s) =>
        rounds.map(
          (flows, t) => flows && { ...flows, dropped: probed(flows.dropped, sources[s]?.searches[t]?.measured) },
        ),
      ),
  };
}
