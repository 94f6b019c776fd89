import { setImmediate } from 'node:timers/promises';
import { SECOND } from '../../system/duration.js';
import type { EngineResult } from '../engine.js';
import type { SearchContext } from '../source.js';
import { hashOf, sketchOf, wordsIn, type Sketch } from './sketch.js';

const MAX_KEPT = 6000;
const POLL = SECOND / 5;
/** Fewer texts than this say too little, and snippets stand in for the rest. */
export const FEW = 8;

/** How long to wait for downloads: briefly where they only sharpen a guess, longer where nothing else is known. */
export const WAIT = { none: 0, briefly: 2 * SECOND, properly: 20 * SECOND } as const;

function remember<T>(kept: Map<string, T>, url: string, value: T): void {
  kept.delete(url);
  kept.set(url, value);
  if (kept.size <= MAX_KEPT * 1.2) return;
  for (const oldest of kept.keys()) {
    if (kept.size > MAX_KEPT) kept.delete(oldest);
    else break;
  }
}

/** What is known of the results' content. It keeps only the most recent, so its size does not grow with the topic. */
export class Library {
  private readonly context: SearchContext;
  private readonly sketched = new Map<string, Sketch>();
  private readonly listings = new Map<string, EngineResult>();

  constructor(context: SearchContext) {
    this.context = context;
  }

  note(results: readonly EngineResult[]): void {
    for (const result of results) remember(this.listings, result.url, result);
  }

  /** Sketches of those documents of which anything is known, once most have been downloaded or the wait is over. */
  async sketches(urls: readonly string[], wait: number): Promise<Sketch[]> {
    const { documents, clock, signal } = this.context;
    const found: Sketch[] = [];
    let missing = await this.gather(urls, found);
    let visited = false;
    const visits =
      wait > 0 &&
      missing.length > 0 &&
      documents
        .visited(missing)
        .catch(() => {})
        .then(() => (visited = true));
    for (let waited = 0; visits && !visited && waited < wait && missing.length > urls.length * 0.2; waited += POLL) {
      if (waited >= WAIT.briefly && found.length >= 2 * FEW) break;
      await Promise.race([visits, clock.sleep(POLL, signal)]);
      missing = await this.gather(missing, found);
    }
    if (found.length >= FEW) return found;
    const listed = missing.map((url) => sketchOf(url, this.listing(url), false, this.day(url)));
    return [...found, ...listed];
  }

  /** The word behind a hash, from a document that has it. */
  wordOf({ url, full }: Sketch, hash: number): string | undefined {
    const text = full ? this.context.documents.text(url) : this.listing(url);
    return wordsIn(text ?? '').find((word) => hashOf(word) === hash);
  }

  /** Adds the sketches of the documents that have a text, and returns the other URLs. */
  private async gather(urls: readonly string[], found: Sketch[]): Promise<string[]> {
    const missing: string[] = [];
    for (const [i, url] of urls.entries()) {
      const sketch = this.sketched.get(url) ?? this.read(url);
      if (sketch) found.push(sketch);
      else missing.push(url);
      // Downloads share this thread.
      if (i % 100 === 99) await setImmediate();
    }
    return missing;
  }

  private read(url: string): Sketch | undefined {
    const text = this.context.documents.text(url);
    if (!text) return undefined;
    const sketch = sketchOf(url, text, true, this.day(url));
    remember(this.sketched, url, sketch);
    return sketch;
  }

  private listing(url: string): string {
    const { title = '', snippet = '' } = this.listings.get(url) ?? {};
    return `${title}\n${snippet}`.replace(/<[^<>]*>|&#?\w+;/g, ' ');
  }

  private day(url: string): string | undefined {
    return /^\d{4}-\d\d-\d\d/.exec(this.listings.get(url)?.date ?? '')?.[0];
  }
}
