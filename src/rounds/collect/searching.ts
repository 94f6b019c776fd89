import type { ArchiveWriter } from '../../archive/writer.js';
import { ArchivedSearchLog } from '../../archive/search-log.js';
import { errorMessage } from '../../system/errors.js';
import { costAt, profileChanges, type Search, type SearchResult } from '../../model/search.js';
import type { Query } from '../../query/query.js';
import type { Source } from '../../sources/source.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Visitor } from '../../visit/visitor.js';
import { documentsFor } from './documents.js';
import type { Downloads } from './downloads.js';
import type { Progress, Spending } from '../progress.js';

const INTERRUPTED: SearchResult = { finished: false, problem: 'The search was interrupted.', requests: 0 };

interface Parts {
  readonly workspace: Workspace;
  readonly archive: ArchiveWriter;
  readonly round: number;
  readonly query: Query | undefined;
  readonly downloads: Downloads;
  readonly visitor: Visitor;
  readonly signal: AbortSignal;
  readonly report: (progress: Progress) => void;
}

/** Asks a round's sources, all at once, and records how each search ends. */
export class Searching {
  active = 0;
  requests = 0;
  /** Whether some source's server never answered, which our own outage would explain. */
  wentUnanswered = false;

  constructor(private readonly parts: Parts) {}

  /** Searches a source unless the round already has it to its end. Rejects only if the round must stop. */
  async search(source: Source): Promise<void> {
    const { archive, round, report } = this.parts;
    const { name, profile } = source;
    const sofar = archive.rounds.searches(round).find((search) => search.source === name);
    // A crawl retraces its steps for nothing, and a page that was gone at first may have been read since.
    if (sofar?.finished && profile.kind !== 'crawl') return;
    if (!sofar) {
      this.announce(source);
      // Until it ends, a search is on record as unfinished, so that no crash can make an absence count.
      archive.commit(() => archive.rounds.saveSearch(round, { ...INTERRUPTED, source: name, profile }));
    }

    this.active += 1;
    const search: Search = { ...(await this.ask(source)), source: name, profile };
    this.active -= 1;
    archive.commit(() => archive.rounds.saveSearch(round, search));
    this.wentUnanswered ||= search.answered === false;
    report({ kind: 'searched', search });
  }

  private async ask(source: Source): Promise<SearchResult> {
    const { workspace, archive, round, query, downloads, signal } = this.parts;
    const { env, clock } = workspace;
    const id = archive.write(() => archive.rounds.source(source.name));
    const log = new ArchivedSearchLog(archive, round, id, clock, {
      found: (urlId, url) => downloads.add(urlId, url),
      requested: (count) => (this.requests += count),
    });
    try {
      return await source.search({ query, log, documents: documentsFor(id, this.parts), env, clock, signal });
    } catch (error) {
      signal.throwIfAborted();
      // A fault in one source must not cost the round. One in the archive stops it at the next write.
      const requests = log.chunks().reduce((sum, chunk) => sum + chunk.requests, 0);
      return { finished: false, problem: `The search failed: ${errorMessage(error)}`, requests };
    }
  }

  /** Says what has changed since the source was last asked, and what it is likely to cost. */
  private announce({ name, profile, terms = {} }: Source): void {
    const { archive, report } = this.parts;
    const collected = archive.rounds.all().filter(({ origin }) => origin === 'collected');
    const earlier = collected.flatMap(({ searches }) => searches).filter(({ source }) => source === name);
    const before = earlier.at(-1)?.profile;
    if (terms.storage && before?.vendor !== profile.vendor) report({ kind: 'warning', message: terms.storage });
    if (before && profileChanges(before, profile).length > 0) {
      const message = `The settings of the source "${name}" have changed since it was last asked. Reports will mark this round.`;
      report({ kind: 'warning', message });
    }
    const { price, budget } = terms;
    if (!price) return;
    const priced = (requests: number | undefined): Spending | undefined =>
      requests === undefined ? undefined : { requests, cost: costAt(price, requests) };
    const likely = priced(earlier.findLast(({ finished }) => finished)?.requests);
    report({ kind: 'estimate', source: name, likely, most: priced(budget) });
  }
}
