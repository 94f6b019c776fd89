import { setTimeout } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Browser, BrowserContext } from 'playwright-core';
import type { Extractor } from '../../extract/extractor.js';
import type { Fetcher, VisitContext } from '../../fetch/fetcher.js';
import type { Environment } from '../../system/secrets.js';
import { errorMessage } from '../../system/errors.js';
import { userAgent } from '../../system/version.js';
import type { FetchSettings } from '../../model/visit.js';
import { Served } from '../served.js';
import { launchChromium, requireChromium } from './chromium.js';
import { Relay } from './relay.js';

const PAGES_AT_ONCE = 2;
/** A page is done once it has asked for nothing, and its text has stood still, for so many milliseconds. */
const QUIET = 1000;
const POLL = 200;

const TEXT = 'document.body?.innerText ?? ""';
/** The page as it stands, shadow trees included, without what only a browser with no scripts shows. */
const SNAPSHOT = `(() => {
  document.querySelectorAll('noscript').forEach((element) => element.remove());
  const shadows = (root) => [...root.querySelectorAll('*')].flatMap((element) =>
    element.shadowRoot ? [element.shadowRoot, ...shadows(element.shadowRoot)] : []);
  return '<!doctype html><html>' + document.documentElement.getHTML({ shadowRoots: shadows(document) }) + '</html>';
})()`;

interface RenderedHtml {
  readonly html: string;
  /** Why it may not be all that a reader would see. */
  readonly shortfall?: string;
}

async function snapshot(context: BrowserContext, url: string, relay: Relay, until: number): Promise<RenderedHtml> {
  await context.route('**/*', (route) => relay.answer(route).catch(() => undefined));
  const tab = await context.newPage();
  let thrown: string | undefined;
  tab.on('pageerror', (error) => (thrown ??= `a script failed: ${error.message.slice(0, 100)}`));
  tab.on('websocket', () => (relay.shortfall ??= 'a WebSocket, which is not opened'));
  await tab.goto(url, { waitUntil: 'commit', timeout: 0 });
  let text = '';
  let changedAt = performance.now();
  while (Math.min(relay.quietFor, performance.now() - changedAt) < QUIET) {
    if (performance.now() > until) {
      relay.shortfall ??= 'the page never came to rest';
      break;
    }
    await setTimeout(POLL);
    const now = await tab.evaluate<string>(TEXT);
    if (now === text) continue;
    text = now;
    changedAt = performance.now();
  }
  return { html: await tab.evaluate<string>(SNAPSHOT), shortfall: relay.shortfall ?? thrown };
}

/** Runs the scripts of pages that are empty without them. The browser starts when it is first needed. */
export class Renderer {
  private readonly path: string;
  private readonly inTurn = pLimit(PAGES_AT_ONCE);
  private browser: Promise<Browser> | undefined;
  private closed = false;

  constructor(
    private readonly fetcher: Fetcher,
    private readonly extractor: Extractor,
    private readonly settings: FetchSettings,
    private readonly env: Environment,
  ) {
    this.path = requireChromium(env);
  }

  /** A page that cannot be rendered stays script-only, and says why. */
  async render(served: Served, visit: VisitContext): Promise<Served> {
    try {
      const { html, shortfall } = await this.inTurn(() => this.snapshot(served, visit));
      const bytes = Buffer.from(html.slice(0, this.settings.maxBytes));
      const body = { bytes, contentType: 'text/html; charset=utf-8' };
      const read = await this.extractor.extract(body);
      const shortfallDetail = shortfall ?? (html.length > this.settings.maxBytes ? 'larger than the limit' : undefined);
      const short = shortfallDetail && ({ shortfall: 'script-only', shortfallDetail } as const);
      const document = { ...read, ...short, reader: 'chromium', charset: served.document.charset };
      return new Served(served, body, document);
    } catch (error) {
      const shortfallDetail = `Chromium failed: ${errorMessage(error).split('\n')[0]}`;
      served.document = { ...served.document, shortfallDetail };
      return served;
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.browser?.then((browser) => browser.close()).catch(() => undefined);
  }

  private async snapshot(served: Served, visit: VisitContext): Promise<RenderedHtml> {
    if (this.closed) throw new Error('it was closed');
    this.browser ??= launchChromium(this.path, this.env).then((browser) =>
      browser.once('disconnected', () => (this.browser = undefined)),
    );
    const browser = await this.browser;
    const agent = userAgent(this.env['TOPICTRAIL_CONTACT']);
    const context = await browser.newContext({ userAgent: agent, serviceWorkers: 'block', acceptDownloads: false });
    const relay = new Relay(served, this.fetcher, visit);
    const { timeout } = this.settings;
    const done = new AbortController();
    try {
      // A script that never yields answers no question, so the last word is a timer's.
      const stuck = setTimeout(5 * timeout, undefined, { signal: done.signal }).then(() => {
        throw new Error('the page does not respond');
      });
      return await Promise.race([snapshot(context, served.url, relay, performance.now() + 4 * timeout), stuck]);
    } finally {
      done.abort();
      relay.close();
      await context.close();
    }
  }
}
