import type { Measurement } from '../../../model/measurement.js';
import { capabilitiesOf } from '../../../model/search.js';
import type { Page } from '../../classify/pages.js';
import { STATUS, isCovered, isOfMatch, timesCovered, type StatusCode } from '../../classify/statuses.js';
import { SiteCount, groupOf } from '../../inference/sites.js';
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

  function wasReturnedByAny({ statuses }: Page, some: readonly number[], round: number): boolean {
    let times = 0;
    for (const s of some) times += timesCovered(statuses[s]?.[round]);
    return times > 0;
  }

  function addTrail(
    page: Page,
    { rounds, since, others }: (typeof engines)[number],
    trail: readonly StatusCode[],
  ): void {
    const group = groupOf(page.site);
    for (let t = 1; t < trail.length; t += 1) {
      const before = trail[t - 1] as StatusCode;
      const now = trail[t] as StatusCode;
      const flows = rounds[t];
      if (!flows || !isOfMatch(before) || !isOfMatch(now) || before === STATUS.unknown) continue;
      const wasReturned = isCovered(before);
      // An engine's first round finds pages of every age at once, so what it lacked then is like no later round's.
      if (!wasReturned && (t - 1 === since || !wasReturnedByAny(page, others, t - 1))) continue;
      const flow = wasReturned ? flows.dropped : flows.takenUp[page.cohort === t - 1 ? 0 : 1];
      flow.pages.addToGroup(group);
      if (now === STATUS.unknown) flow.inDoubt.addToGroup(group);
      else if (isCovered(now) !== wasReturned) flow.moved.addToGroup(group);
    }
  }

  return {
    add: (page) => engines.forEach((engine, s) => addTrail(page, engine, page.statuses[s] ?? [])),
    result: () =>
      engines.map(({ rounds }, s) =>
        rounds.map(
          (flows, t) => flows && { ...flows, dropped: probed(flows.dropped, sources[s]?.searches[t]?.measured) },
        ),
      ),
  };
}
