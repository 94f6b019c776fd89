import type { ListedCapture } from '../../model/capture.js';
import type { TimeSpan } from '../../model/facts.js';
import { isRedirect, type HttpExchange } from '../../model/http.js';
import { failed } from '../../model/outcome.js';
import type { Visit, VisitRequest } from '../../model/visit.js';
import type { Miss } from '../../sources/web-archives/client.js';
import { repeatOf } from '../../sources/web-archives/memento.js';
import type { WebArchive } from '../../sources/web-archives/web-archive.js';
import { createReplayer, type Replayer } from '../../visit/replayer.js';
import type { CaptureIndex } from './capture-index.js';
import type { PastWork } from './past-work.js';

/** Which captures a visit may use. */
export interface CaptureChoice {
  readonly index: CaptureIndex;
  readonly span: TimeSpan;
  /** Of a URL's captures in the span, those that are worth trying, the most promising first. */
  order(captures: readonly ListedCapture[]): ListedCapture[];
}

/** A site that was behind a wall all year may have a thousand captures, each with another digest. */
const TRIES_IN_AN_ARCHIVE = 3;

const NO_CAPTURE: Miss = { reason: 'no-capture', detail: '' };

/** Captures with the same identity would get the same verdict. A digest says nothing of where a redirect leads. */
const identityOf = ({ url, timestamp, status, digest }: ListedCapture): string =>
  digest === undefined || isRedirect(status) ? `${timestamp} ${url}` : `${status} ${digest}`;

/** The state of the search for one URL's verdict. */
class VerdictSearch {
  /** For each archive, the identities of the captures that gave no verdict. */
  readonly rejected = new Map<WebArchive, Set<string>>();
  /** The captures that the present try has used, by their replies' heads, which a visit passes on unchanged. */
  readonly used = new Map<
    HttpExchange['head'],
    { webArchive: WebArchive; listed: ListedCapture; reply: HttpExchange }
  >();
  miss = NO_CAPTURE;

  constructor(readonly choice: CaptureChoice) {}

  reject(webArchive: WebArchive, listed: ListedCapture): void {
    this.rejected.set(webArchive, new Set(this.rejected.get(webArchive)).add(identityOf(listed)));
  }

  /** A failure of the archive outranks any other miss, since asking again later may end it. */
  note(miss: Miss): void {
    if (this.miss.reason !== 'archive-failed') this.miss = miss;
  }

  mayTry(webArchive: WebArchive, listed: ListedCapture): boolean {
    const rejected = this.rejected.get(webArchive) ?? new Set();
    // `http://a.org/` and `https://www.a.org/` have the same captures, so a redirect must not be followed to itself.
    const wasFollowed = [...this.used.values()].some(
      (used) => isRedirect(used.reply.status) && identityOf(used.listed) === identityOf(listed),
    );
    return rejected.size < TRIES_IN_AN_ARCHIVE && !rejected.has(identityOf(listed)) && !wasFollowed;
  }
}

/**
 * Visits URLs in the past, one at a time. The code that judges a live visit runs as it is, and each request that it
 * would make, for the page, the target of a redirect or the site's root, is answered with a capture.
 */
export class CaptureVisitor {
  private readonly replayer: Replayer;
  /** By address, the captures that this command has asked for in vain. */
  private readonly misses = new Map<string, Miss>();
  private search: VerdictSearch | undefined;

  constructor(private readonly work: PastWork) {
    const { readers, env } = work.workspace;
    this.replayer = createReplayer(work.settings, (url) => this.answer(url), {
      readers,
      env,
      hasMadeUpAddresses: false,
    });
  }

  /**
   * Gives a visit for each capture that is tried, until the caller has seen enough. The caller must store each before
   * it asks for the next. When the captures run out, a last visit has no reply and says why.
   */
  async *visits(request: VisitRequest, choice: CaptureChoice): AsyncGenerator<Visit> {
    const { url } = request;
    const search = (this.search = new VerdictSearch(choice));
    for (;;) {
      search.used.clear();
      const visit = await this.replayer.visit(request);
      this.work.signal.throwIfAborted();
      const verdictOnMiss = failed(search.miss.reason, search.miss.detail || undefined);
      const lastReply = visit.reply ?? visit.others.findLast((other) => search.used.has(other.head));
      const last = lastReply && search.used.get(lastReply.head);
      if (!last) {
        yield { url, at: this.work.workspace.clock.now(), verdict: verdictOnMiss, finalUrl: url, hops: [], others: [] };
        return;
      }
      const verdict = visit.verdict.reason === 'not-checked' ? verdictOnMiss : visit.verdict;
      // The capture may be of the same address with https, or with `www.`.
      yield { ...visit, verdict, finalUrl: visit.reply?.url ?? visit.finalUrl };
      search.reject(last.webArchive, last.listed);
    }
  }

  close(): Promise<void> {
    return this.replayer.close();
  }

  private async answer(url: string): Promise<HttpExchange | undefined> {
    const search = this.search as VerdictSearch;
    const { index, span } = search.choice;
    for (const webArchive of this.work.webArchives) {
      const captures = await index.capturesOf(webArchive, url);
      if ('reason' in captures) {
        search.note(captures);
        continue;
      }
      for (const listed of search.choice.order(captures.filter(({ at }) => at >= span.from && at <= span.to))) {
        if (!search.mayTry(webArchive, listed)) continue;
        const reply = await this.replyOf(webArchive, listed, url, span);
        if (!('reason' in reply)) {
          search.used.set(reply.head, { webArchive, listed, reply });
          return reply;
        }
        search.note(reply);
        search.reject(webArchive, listed);
      }
    }
    return undefined;
  }

  /** Downloads a capture, unless we hold it or another with the same body. */
  private async replyOf(
    webArchive: WebArchive,
    listed: ListedCapture,
    soughtUrl: string,
    span: TimeSpan,
  ): Promise<HttpExchange | Miss> {
    const { webArchives: store, replay } = this.work.archive;
    const address = webArchive.addressOf(listed);
    const capture = { webArchive: webArchive.url, address, soughtUrl };
    const same = store.keptAt(address);
    if (same) return { ...replay.exchange(same.record), capture };
    const alike = store.keptLike(listed);
    if (alike) return { ...repeatOf(replay.exchange(alike.record)), url: listed.url, at: listed.at, capture };

    const reply = this.misses.get(address) ?? (await webArchive.download(listed, span));
    if (!('reason' in reply)) return { ...reply, capture: { ...capture, ...reply.capture, soughtUrl } };
    if (reply.reason === 'archive-failed') this.misses.set(address, reply);
    return reply;
  }
}
