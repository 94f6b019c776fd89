import { setImmediate } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { SECOND } from '../../system/duration.js';
import type { EngineResult } from '../engine.js';
import type { SearchContext } from '../source.js';
import { sketchOf, wordWith, type Sketch } from './sketch.js';

const MOST_KEPT = 7000;
/** Fewer texts than this say too little, and snippets stand in for the rest. */
export const FEW_TEXTS = 8;
/** The share of the documents that are waited for. The slowest hosts are not worth the wait. */
const MOST = 0.8;
/** Downloads share this thread, and get a turn after so many sketches. */
const SKETCHES_IN_A_TURN = 100;

/** How long to wait for downloads: briefly where they only sharpen a guess, longer where nothing else is known. */
export const WAIT = { none: 0, briefly: 2 * SECOND, long: 20 * SECOND } as const;

const MARKUP = /<[^<>]*>|&#?\w+;/g;
const DAY_AT_START = /^\d{4}-\d\d-\d\d/;

/** What is known of the results' content. It keeps only the most recent, so its size does not grow with the topic. */
export class SketchCache {
  private readonly context: SearchContext;
  private readonly sketches = new LRUCache<string, Sketch>({ max: MOST_KEPT });
  private readonly listings = new LRUCache<string, EngineResult>({ max: MOST_KEPT });

  constructor(context: SearchContext) {
    this.context = context;
  }

  /** Keeps what the engine said of its results, for those that cannot be downloaded. */
  remember(results: readonly EngineResult[]): void {
    for (const result of results) this.listings.set(result.url, result);
  }

  /** Sketches of the documents, once most have been downloaded or the wait is over. */
  async of(urls: readonly string[], wait: number): Promise<Sketch[]> {
    let found = await this.ofTexts(urls);
    if (wait > 0 && found.length < MOST * urls.length) {
      await this.waitForTexts(urls, wait);
      found = await this.ofTexts(urls);
    }
    if (found.length >= FEW_TEXTS) return found;
    const listed = this.withoutSketch(urls).map((url) =>
      sketchOf(url, this.listingOf(url), { full: false, day: this.dayOf(url) }),
    );
    return [...found, ...listed];
  }

  /** The word behind a hash, from a document that has it. */
  wordOf({ url, full }: Sketch, hash: number): string | undefined {
    const text = full ? this.context.documents.text(url) : this.listingOf(url);
    return wordWith(hash, text ?? '');
  }

  /** The sketch of a document that has been downloaded. */
  ofText(url: string): Sketch | undefined {
    return this.sketches.get(url) ?? this.read(url);
  }

  /** What the engine said of a result, and its text if we have one. */
  allKnownOf(url: string): string {
    return `${this.listingOf(url)}\n${this.context.documents.text(url) ?? ''}`;
  }

  /** Waits until these URLs have been visited in this round, or the time is over. */
  async waitForVisits(urls: readonly string[], timeout: number): Promise<void> {
    await this.waitFor(urls.length, this.context.documents.visits(urls), timeout);
  }

  /** Waits briefly for most of the documents, and then for the rest of the time if there are still very few. */
  private async waitForTexts(urls: readonly string[], wait: number): Promise<void> {
    const missing = this.withoutSketch(urls);
    const known = urls.length - missing.length;
    const visits = this.context.documents.visits(missing);
    const most = Math.ceil(MOST * urls.length);
    await this.waitFor(most - known, visits, Math.min(wait, WAIT.briefly));
    await this.waitFor(Math.min(most, 4 * FEW_TEXTS) - known, visits, wait - WAIT.briefly);
  }

  private async waitFor(count: number, visits: readonly Promise<void>[], timeout: number): Promise<void> {
    if (count <= 0 || timeout <= 0) return;
    const { clock, signal } = this.context;
    const enough = new AbortController();
    let left = count;
    const countDown = (): void => {
      left -= 1;
      if (left === 0) enough.abort();
    };
    for (const visit of visits) void visit.then(countDown);
    await clock.sleep(timeout, AbortSignal.any([signal, enough.signal])).catch(() => signal.throwIfAborted());
  }

  private withoutSketch(urls: readonly string[]): string[] {
    return urls.filter((url) => !this.sketches.has(url));
  }

  private async ofTexts(urls: readonly string[]): Promise<Sketch[]> {
    const found: Sketch[] = [];
    for (const [index, url] of urls.entries()) {
      const sketch = this.ofText(url);
      if (sketch) found.push(sketch);
      if ((index + 1) % SKETCHES_IN_A_TURN === 0) await setImmediate();
    }
    return found;
  }

  private read(url: string): Sketch | undefined {
    const text = this.context.documents.text(url);
    if (!text) return undefined;
    const sketch = sketchOf(url, text, { day: this.dayOf(url) });
    this.sketches.set(url, sketch);
    return sketch;
  }

  private listingOf(url: string): string {
    const { title = '', snippet = '' } = this.listings.get(url) ?? {};
    return `${title}\n${snippet}`.replace(MARKUP, ' ');
  }

  private dayOf(url: string): string | undefined {
    return DAY_AT_START.exec(this.listings.get(url)?.date ?? '')?.[0];
  }
}
