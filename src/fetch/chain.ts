import type { CookieJar } from 'tough-cookie';
import type { HttpExchange } from '../model/http.js';
import { identify } from '../model/url.js';
import type { Hop } from '../model/visit.js';
import { headerOf, headersOf } from '../http/headers.js';
import type { NoReply } from './no-reply.js';

const MAX_REDIRECTS = 20;
const REDIRECTS = new Set([300, 301, 302, 303, 307, 308]);

/** A header's URL with its raw bytes percent-encoded as they came, whatever their charset. */
export function escapeBytes(value: string): string {
  const [, authority = '', rest = ''] = /^((?:https?:)?\/\/[^/?#]*)?(.*)$/is.exec(value) ?? [];
  const escaped = rest.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
  return Buffer.from(authority, 'latin1').toString() + escaped;
}

/** Where a reply's status sends us, as written. */
function locationOf(reply: HttpExchange): string | undefined {
  const location = REDIRECTS.has(reply.status) ? headerOf(reply, 'location') : undefined;
  return location ? escapeBytes(location) : undefined;
}

/** The way from a URL through its redirects, with the cookies that are set along it. */
export class Chain {
  /** The URL to ask for next, and in the end the final one. */
  url: string;
  readonly hops: Hop[] = [];
  /** The Cookie header that `url` is owed. */
  cookie = '';
  private jar: CookieJar | undefined;
  private readonly asked: string[] = [];

  constructor(url: string) {
    this.url = url;
  }

  /** Moves on from `reply` to `target`, or says why that cannot be done. */
  async advance(reply: HttpExchange, target: string): Promise<NoReply | undefined> {
    const next = identify(target, this.url);
    if (!next) {
      const scheme = URL.parse(target)?.protocol;
      return scheme
        ? { reason: 'other-scheme', detail: scheme.slice(0, 20) }
        : { reason: 'malformed-reply', detail: 'a redirect to an invalid address' };
    }
    if (this.hops.length === MAX_REDIRECTS) {
      return { reason: 'redirect-loop', detail: `more than ${MAX_REDIRECTS} redirects` };
    }
    for (const cookie of headersOf(reply, 'set-cookie')) {
      this.jar ??= new (await import('tough-cookie')).CookieJar(undefined, { looseMode: true });
      await this.jar.setCookie(cookie, this.url, { ignoreError: true }).catch(() => undefined);
    }
    const cookie = (await this.jar?.getCookieString(next).catch(() => '')) ?? '';
    this.asked.push(`${this.url} ${this.cookie}`);
    // A server that keeps its own state may answer the same request differently, so one return is allowed.
    if (this.asked.filter((asked) => asked === `${next} ${cookie}`).length > 1) {
      return { reason: 'redirect-loop', detail: `back to ${next}` };
    }
    this.hops.push({ url: this.url, status: reply.status });
    this.url = next;
    this.cookie = cookie;
    return undefined;
  }

  /** Asks for each URL in turn until a reply is no redirect by its status. */
  async follow(
    get: (url: string, headers: Record<string, string>) => Promise<HttpExchange | NoReply>,
  ): Promise<HttpExchange | NoReply> {
    for (;;) {
      const reply = await get(this.url, this.cookie ? { Cookie: this.cookie } : {});
      if ('reason' in reply) return reply;
      const location = locationOf(reply);
      if (location === undefined) return reply;
      const stop = await this.advance(reply, location);
      if (stop) return stop;
    }
  }
}
