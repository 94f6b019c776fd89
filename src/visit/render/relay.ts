import type { Request, Route } from 'playwright-core';
import { Chain } from '../../fetch/chain.js';
import { decodeBody } from '../../http/decode.js';
import type { Fetcher, VisitContext } from '../../fetch/fetcher.js';
import { bufferOf, headerOf } from '../../http/headers.js';
import { isRedirect, type HttpExchange } from '../../model/http.js';
import { identify, siteOf } from '../../model/url.js';
import type { Served } from '../served.js';

/** Pictures, styles and fonts add no text. */
const WANTED = new Set(['document', 'script', 'xhr', 'fetch']);
const PASSED_ON = ['content-type', 'access-control-allow-origin', 'access-control-allow-credentials'];
const MAX_REQUESTS = 100;
const MAX_BYTES = 32 * 1024 * 1024;

/** Answers a browser's requests with our own fetcher, so that the guard, robots.txt and the record cover them all. */
export class Relay {
  /** Why the page may not have got all that it needed. */
  shortfall: string | undefined;
  private pending = 0;
  private activeAt = performance.now();
  private requests = 0;
  private bytesLeft = MAX_BYTES;
  private shown = false;
  private closed = false;

  constructor(
    private readonly served: Served,
    private readonly fetcher: Fetcher,
    private readonly context: VisitContext,
  ) {}

  /** For how many milliseconds no request has been under way. */
  get quietFor(): number {
    return this.pending > 0 ? 0 : performance.now() - this.activeAt;
  }

  async answer(route: Route): Promise<void> {
    const request = route.request();
    if (!WANTED.has(request.resourceType()) || this.closed) return route.abort();
    this.pending += 1;
    try {
      const reply = await this.replyTo(request);
      const decoded = typeof reply === 'string' ? undefined : await decodeBody(reply, Math.max(1, this.bytesLeft));
      if (typeof reply === 'string' || !decoded || decoded.cut) {
        this.miss(request, typeof reply === 'string' ? reply : 'cut-off');
        // Any other error would put the browser's own error page in the document's place.
        return await route.abort('aborted');
      }
      if (reply.status >= 400) this.miss(request, `HTTP ${reply.status}`);
      this.bytesLeft -= decoded.bytes.length;
      const headers = PASSED_ON.map((name) => [name, headerOf(reply, name)]).filter(([, value]) => value);
      await route.fulfill({
        status: reply.status,
        headers: Object.fromEntries(headers),
        body: bufferOf(decoded.bytes),
      });
    } finally {
      this.pending -= 1;
      this.activeAt = performance.now();
    }
  }

  close(): void {
    this.closed = true;
  }

  /** Other sites' scripts are mostly counters and advertisements, and a page is whole without them. */
  private miss(request: Request, why: string): void {
    if (request.resourceType() === 'script' && siteOf(request.url()) !== siteOf(this.served.url)) return;
    this.shortfall ??= `${request.url().slice(0, 200)}: ${why}`;
  }

  private async replyTo(request: Request): Promise<HttpExchange | string> {
    if (request.isNavigationRequest()) {
      if (this.shown) return request.frame().parentFrame() ? 'a frame' : 'a script leads there';
      this.shown = true;
      return this.served.reply;
    }
    const url = identify(request.url());
    // A crawler only reads.
    if (!url || request.method() !== 'GET') return `a ${request.method()} request, which is not made`;
    if ((this.requests += 1) > MAX_REQUESTS || this.bytesLeft <= 0) return 'past the limit for one page';
    const Accept = request.headers()['accept'] ?? '*/*';
    const reply = await new Chain(url).follow((hop, cookie) =>
      this.fetcher.get(hop, this.context, { headers: { ...cookie, Accept }, maxBytes: this.bytesLeft }),
    );
    if ('reason' in reply) return reply.reason;
    // The browser would follow a redirect without asking us.
    return isRedirect(reply.status) ? `HTTP ${reply.status}` : reply;
  }
}
