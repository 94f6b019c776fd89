import type { QueryTarget, StoredQuery } from '../../archive/stores/web-archives.js';
import { captureKeyOf, type IndexScope, type ListedCapture } from '../../model/capture.js';
import type { TimeSpan } from '../../model/facts.js';
import type { Miss } from '../../sources/web-archives/client.js';
import type { WebArchive } from '../../sources/web-archives/web-archive.js';
import type { PastWork } from './past-work.js';

/** A part of a body, and an answer to a conditional request, show nothing by themselves. */
const USELESS_STATUSES: ReadonlySet<number | undefined> = new Set([206, 304]);

const FIRST_CAPTURES = Date.UTC(1996, 0, 1);

/** Gives each revisit the status of the capture that it repeats, which may well be a 404. */
function withStatuses(captures: readonly ListedCapture[]): ListedCapture[] {
  const statuses = new Map(captures.flatMap(({ digest, status }) => (digest && status ? [[digest, status]] : [])));
  return captures.map((capture) => ({ ...capture, status: capture.status ?? statuses.get(capture.digest ?? '') }));
}

/** The web archives' indexes for one span of time. Each answer is stored page by page, so nothing is asked twice. */
export class CaptureIndex {
  /** The URLs for which an index failed in this command, and is not asked again. */
  private readonly failures = new Map<string, Miss>();

  /** An answer from before `freshSince` is asked for again. */
  constructor(
    private readonly work: PastWork,
    private readonly span: TimeSpan,
    private readonly freshSince = 0,
  ) {}

  /** Whether `capturesOf` would need no request. */
  knows(webArchive: WebArchive, url: string): boolean {
    return this.finishedQuery(webArchive, url) !== undefined;
  }

  /** A URL's captures, oldest first, or why the archive does not tell. Some may lie outside the span. */
  async capturesOf(webArchive: WebArchive, url: string): Promise<ListedCapture[] | Miss> {
    const key = `${webArchive.url} ${captureKeyOf(url)}`;
    const miss = this.failures.get(key) ?? (await this.ask(webArchive, url, 'url'));
    if (miss?.reason === 'archive-failed') this.failures.set(key, miss);
    if (miss) return miss;
    const captures = withStatuses(this.work.archive.webArchives.capturesOf(webArchive.url, url));
    return captures.filter(({ status }) => !USELESS_STATUSES.has(status));
  }

  /** Every URL that an archive has captured on a URL's host, or why it does not tell. */
  async urlsOnHost(webArchive: WebArchive, url: string): Promise<string[] | Miss> {
    const { archive, workspace } = this.work;
    const target = this.targetOf(webArchive, url, 'host');
    let miss = await this.ask(webArchive, url, 'host');
    // The Wayback Machine is reported to time out on a site's recent years alone, though it can list all its years.
    const query = this.storedQuery(webArchive, url, 'host');
    if (miss?.reason === 'archive-failed' && query?.cursor === '' && query.from > FIRST_CAPTURES) {
      archive.commit(() => archive.webArchives.startQuery({ ...target, from: FIRST_CAPTURES }, workspace.clock.now()));
      miss = await this.ask(webArchive, url, 'host');
    }
    return miss ?? archive.webArchives.urlsOnHost(target);
  }

  private targetOf(webArchive: WebArchive, url: string, scope: IndexScope): QueryTarget {
    return { webArchive: webArchive.url, url, scope, from: this.span.from, to: this.span.to };
  }

  private storedQuery(webArchive: WebArchive, url: string, scope: IndexScope): StoredQuery | undefined {
    return this.work.archive.webArchives.coveringQuery(this.targetOf(webArchive, url, scope), this.freshSince);
  }

  /** The listing of a host also answers for each of its URLs. */
  private finishedQuery(webArchive: WebArchive, url: string): StoredQuery | undefined {
    const queries = (['host', 'url'] as const).map((scope) => this.storedQuery(webArchive, url, scope));
    return queries.find((query) => query && query.cursor === undefined);
  }

  /** Reads an answer to its end, going on from what is stored. */
  private async ask(webArchive: WebArchive, url: string, scope: IndexScope): Promise<Miss | undefined> {
    const { archive, workspace, report } = this.work;
    const store = archive.webArchives;
    const finished = scope === 'url' ? this.finishedQuery(webArchive, url) : undefined;
    let query =
      finished ??
      this.storedQuery(webArchive, url, scope) ??
      archive.write(() => store.startQuery(this.targetOf(webArchive, url, scope), workspace.clock.now()));
    let listed = 0;
    while (query.cursor !== undefined) {
      if (scope === 'host') report({ kind: 'listing', host: new URL(url).host, captures: listed });
      const page = await webArchive.list({ url, scope, from: query.from, to: query.to }, query.cursor);
      if ('reason' in page && page.reason !== 'no-capture') return page;
      const { captures, next } = 'reason' in page ? { captures: [], next: undefined } : page;
      const updated: StoredQuery = { ...query, cursor: next, refusal: 'reason' in page ? page.detail : undefined };
      archive.commit(() => {
        store.addRows(webArchive.url, captures);
        store.updateQuery(updated);
      });
      query = updated;
      listed += captures.length;
    }
    return query.refusal === undefined ? undefined : { reason: 'no-capture', detail: query.refusal };
  }
}
