// A web archive can do two things: list its captures of a URL or a host, and give one of them back as it was sent.
//
//   dialects.ts       What differs between the Wayback Machine and pywb: where the index is, and how it answers.
//   memento.ts        Turns an archive's reply into the reply that the site once gave.
//   client.ts         Keeps the pace, stops at a 429, and tries again after a failure.
//   save-page-now.ts  Asks the Wayback Machine to capture a page today.
//
// No request ever leaves the archive's own server, wherever a capture's `Location` points.
import { MAX_REPLY_BYTES } from '../../fetch/service.js';
import { decodeBody } from '../../http/decode.js';
import { bareHost, isPrivateHost } from '../../http/private-address.js';
import { captureKeyOf, timestampOf, type IndexScope, type ListedCapture } from '../../model/capture.js';
import type { TimeSpan } from '../../model/facts.js';
import { isRedirect, type HttpExchange } from '../../model/http.js';
import { keysInUrl } from '../../system/secrets.js';
import { Retry, WebArchiveClient, failure, type ClientContext, type Miss, type Service } from './client.js';
import { DIALECTS, type ArchiveDialect, type IndexPage } from './dialects.js';
import { captureTimeOf, originalUrlOf, placeIn, siteReplyIn, timeOf } from './memento.js';
import { headerOf } from '../../http/headers.js';
import type { WebArchiveSettings } from './settings.js';

export interface IndexQuery extends TimeSpan {
  readonly url: string;
  readonly scope: IndexScope;
}

/** An archive sends us on to its nearest capture in one step, or two. */
const MAX_REDIRECTS = 4;
/** Whether it holds this URL or not, a working archive has an answer about it. */
const ANY_URL = 'http://example.com/';

/** The Wayback Machine says this on a page of its own, with the status 200 or 403. */
const WITHHELD = /\b(?:excluded|blocked site|due to robots\.txt)\b|AccessControlException/i;

const noCapture = (detail: string): Miss => ({ reason: 'no-capture', detail });

/** As archives compare URLs, which ignores letter case and a final slash too. */
const looseKeyOf = (url: string): string =>
  captureKeyOf(url)
    .toLowerCase()
    .replace(/\/(?=\?|$)/, '');

export class WebArchive {
  /** Its address, with no slash at the end. */
  readonly url: string;
  readonly client: WebArchiveClient;
  private readonly dialect: ArchiveDialect;
  /** What stands before the timestamp in the address of a capture. */
  private readonly replayBase: string;

  constructor(
    readonly settings: WebArchiveSettings,
    private readonly context: ClientContext & { readonly maxBytes: number },
  ) {
    this.url = webArchiveUrl(settings);
    this.dialect = DIALECTS[settings.type];
    this.replayBase = this.url + this.dialect.replayPath;
    const anyQuery: IndexQuery = { url: ANY_URL, scope: 'url', from: 0, to: 0 };
    this.client = new WebArchiveClient(this.url, context, {
      rates: this.dialect.ratesFor(settings),
      controls: {
        index: this.url + this.dialect.indexPath(anyQuery, ''),
        replay: `${this.replayBase}/20200101000000id_/${ANY_URL}`,
      },
    });
  }

  /** Whether a URL may be told to this archive. One that holds a key, or lies on a private network, stays with us. */
  mayKnow(url: string): boolean {
    return keysInUrl(url).length === 0 && (this.client.isPrivate || !isPrivateHost(bareHost(new URL(url))));
  }

  /** Where a person can see a capture. */
  addressOf({ timestamp, url }: Pick<ListedCapture, 'timestamp' | 'url'>): string {
    return `${this.replayBase}/${timestamp}/${url}`;
  }

  /** About how long so many requests take. */
  timeFor(service: Service, requests: number): number {
    return requests * this.client.likelyInterval(service);
  }

  /**
   * One page of the index. The first page's cursor is empty. A `no-capture` says that the archive withholds the
   * URL.
   */
  async list(query: IndexQuery, cursor: string): Promise<IndexPage | Miss> {
    if (!this.mayKnow(query.url)) return noCapture('a private address is not sent to a web archive');
    const url = this.url + this.dialect.indexPath(query, cursor);
    return this.client.request('index', { url }, async (reply) => {
      const { bytes, cut } = await decodeBody(reply, MAX_REPLY_BYTES);
      if (cut) return new Retry('its index was cut off');
      const text = new TextDecoder().decode(bytes);
      return this.dialect.readIndex({ webArchive: this.url, status: reply.status, text }, query, cursor);
    });
  }

  /** The reply that the site gave, dated and named as the archive's answer says. It must lie within the time span. */
  async download(listed: ListedCapture, span: TimeSpan): Promise<HttpExchange | Miss> {
    const isWithin = (at: number): boolean => at >= span.from && at <= span.to;
    if ((listed.length ?? 0) > MAX_REPLY_BYTES) return { reason: 'oversized', detail: this.addressOf(listed) };
    let place: Pick<ListedCapture, 'timestamp' | 'url'> = listed;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects += 1) {
      const url = `${this.replayBase}/${place.timestamp}id_/${place.url}`;
      const reply = await this.client.request('replay', { url }, (answer) => this.checked(answer));
      if ('reason' in reply) return reply;

      const at = captureTimeOf(reply);
      if (at !== undefined) {
        if (!isWithin(at)) return noCapture('the archive gave a capture from another period');
        return this.captureIn(reply, listed, { at, url: originalUrlOf(reply) ?? place.url });
      }
      const nearest = placeIn(headerOf(reply, 'location'), url, this.replayBase);
      if (!nearest) return failure(this.url, 'it redirects out of the archive');
      if (!isWithin(timeOf(nearest.timestamp))) return noCapture('the archive gave a capture from another period');
      place = nearest;
    }
    return failure(this.url, 'its redirects never end');
  }

  close(): void {
    this.client.close();
  }

  private async captureIn(
    reply: HttpExchange,
    listed: ListedCapture,
    found: Pick<ListedCapture, 'at' | 'url'>,
  ): Promise<HttpExchange | Miss> {
    // An archive skips a redirect to what it takes for the same URL, and gives the capture of the target.
    const keyOf = isRedirect(listed.status) ? looseKeyOf : captureKeyOf;
    if (keyOf(found.url) !== keyOf(listed.url)) return noCapture(`the archive gave a capture of ${found.url}`);
    const site = await siteReplyIn(reply, this.replayBase, this.context.maxBytes);
    const isListed = found.at === listed.at && found.url === listed.url;
    const address = this.addressOf(isListed ? listed : { timestamp: timestampOf(found.at), url: found.url });
    // A digest covers only the body, so it cannot stand for a redirect or an empty reply.
    const isRepeatable = isListed && !isRedirect(site.status) && site.body.length > 0 && !site.truncated;
    const listedDigest = isRepeatable ? listed.digest : undefined;
    return { ...site, ...found, capture: { webArchive: this.url, address, soughtUrl: listed.url, listedDigest } };
  }

  /** Lets through a capture or a redirect. Any other reply is the archive's own, whatever its status. */
  private async checked(reply: HttpExchange): Promise<HttpExchange | Miss | Retry> {
    const { status } = reply;
    if (captureTimeOf(reply) !== undefined || isRedirect(status)) return reply;
    if (status === 404) return noCapture('the archive lists a capture that it does not give');
    const text = new TextDecoder().decode((await decodeBody(reply, MAX_REPLY_BYTES)).bytes);
    const isWithheld = status === 451 || WITHHELD.test(text);
    return isWithheld ? noCapture('the archive withholds it') : new Retry(`HTTP ${status} with no capture`);
  }
}

export const webArchiveUrl = ({ url }: WebArchiveSettings): string => new URL(url).href.replace(/\/+$/, '');
