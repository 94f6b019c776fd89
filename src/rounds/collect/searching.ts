import { isLive } from '../../model/facts.js';
import { errorMessage } from '../../system/errors.js';
import { capabilitiesOf, costAt, profileChanges, type Search, type SearchResult } from '../../model/search.js';
import type { Query } from '../../query/query.js';
import type { Source } from '../../sources/source.js';
import type { Workspace } from '../../workspace/workspace.js';
import { sum } from '../../system/sum.js';
import { documentsFor, searchLogFor, type RoundParts } from './search-context.js';
import type { Progress, Spending } from '../progress.js';

const INTERRUPTED: SearchResult = { finished: false, problem: 'The search was interrupted.', requests: 0 };

interface Parts extends RoundParts {
  readonly workspace: Workspace;
  readonly query: Query | undefined;
  readonly typedQuery: string | undefined;
  readonly report: (progress: Progress) => void;
}

/** Asks a round's sources, all at once, and records how each search ends. */
export class Searching {
  active = 0;
  requests = 0;
  /** Whether some source's server never answered, which our own outage would explain. */
  wentUnanswered = false;
  /** Wakes the searches that wait for the others' results. */
  private readonly waiting: (() => void)[] = [];

  constructor(private readonly parts: Parts) {}

  /** Searches a source unless the round already has it to its end. Rejects only if the round must stop. */
  async search(source: Source): Promise<void> {
    const { archive, round, report } = this.parts;
    const { name, profile } = source;
    const soFar = round.searches().find((search) => search.source === name);
    // A finished crawl is repeated: that costs no request, and a page that failed at first may have links by now.
    if (soFar?.finished && !capabilitiesOf(profile).followsLinks) return;
    if (!soFar) {
      this.announce(source);
      // Until it ends, a search is on record as unfinished, so that no crash can make an absence count.
      archive.commit(() => round.saveSearch({ ...INTERRUPTED, source: name, profile }));
    }

    this.active += 1;
    const search: Search = { ...(await this.ask(source).finally(() => this.ended())), source: name, profile };
    archive.commit(() => round.saveSearch(search));
    this.wentUnanswered ||= search.answered === false;
    report({ kind: 'searched', search });
  }

  private async ask(source: Source): Promise<SearchResult> {
    const { workspace, round, query, typedQuery, signal, report } = this.parts;
    const { env, clock } = workspace;
    const chunks = round.chunksOf(source.name);
    const log = searchLogFor(chunks, this.parts, (count) => (this.requests += count));
    const documents = documentsFor(chunks, this.parts, () => this.waitForOthers());
    const warn = (message: string): void => report({ kind: 'warning', message: `${source.name}: ${message}` });
    try {
      return await source.search({ query, typedQuery, log, documents, env, clock, signal, warn });
    } catch (error) {
      signal.throwIfAborted();
      // A fault in one source must not cost the round. One in the archive stops it at the next write.
      const requests = sum(log.chunks().map((chunk) => chunk.requests));
      return { finished: false, problem: `The search failed: ${errorMessage(error)}`, requests };
    }
  }

  private ended(): void {
    this.active -= 1;
    this.wakeIfAllWait();
  }

  private waitForOthers(): Promise<void> {
    return new Promise((wake) => {
      this.waiting.push(wake);
      this.wakeIfAllWait();
    });
  }

  private wakeIfAllWait(): void {
    if (this.waiting.length >= this.active) for (const wake of this.waiting.splice(0)) wake();
  }

  /** Says what has changed since the source was last asked, and what it is likely to cost. */
  private announce({ name, profile, terms = {} }: Source): void {
    const { archive, report } = this.parts;
    const searches = archive.rounds().flatMap((round) => (isLive(round) ? round.searches : []));
    const earlier = searches.filter(({ source }) => source === name);
    const before = earlier.at(-1)?.profile;
    if (terms.storage && before?.vendor !== profile.vendor) report({ kind: 'warning', message: terms.storage });
    if (before && profileChanges(before, profile).length > 0) {
      const message =
        `The settings of the source "${name}" have changed since it was last asked. ` + 'Reports will mark this round.';
      report({ kind: 'warning', message });
    }
    const { price, budget, planned } = terms;
    if (!price) return;
    const priced = (requests: number | undefined): Spending | undefined =>
      requests === undefined ? undefined : { requests, cost: costAt(price, requests) };
    const likely = priced(earlier.findLast(({ finished }) => finished)?.requests);
    report({ kind: 'estimate', source: name, planned: priced(planned), likely, most: priced(budget) });
  }
}
