import { digestOf } from '../system/digest.js';
import type { Outcome } from './outcome.js';
import { isOnSite } from './url.js';

/** The code that takes a page out of every table. */
export const EXCLUDE = 'exclude';
/** The code that keeps a URL from being downloaded again. */
export const STOP = 'stop';
/** In the column `movedTo`, it rejects any move that was found. */
export const NO_MOVE = 'none';

/** The coder whose row settles what the others disagree on. */
export const AGREED = 'agreed';

/** How a page came into a random sample, as `sample` wrote it in the sheet. */
export interface Draw {
  /** Says which pages the sample was drawn from. */
  readonly frame: string;
  readonly framePages: number;
  /** Empty in a simple random sample. */
  readonly stratum: string;
  readonly stratumPages: number;
}

/** One row of a researcher's spreadsheet. */
export interface Judgement {
  /** The file and row, for messages. */
  readonly sheet: string;
  readonly row: number;
  /** The identities that its URL may have: two, where it was written with no scheme. None if it is about a site. */
  readonly urls: readonly string[];
  /** A host or parent domain, with an optional path. */
  readonly site?: string;
  /** In lower case. */
  readonly codes: readonly string[];
  /** The outcome that holds in one round, whatever was recorded. */
  readonly correction?: { readonly round: string; readonly outcome: Outcome };
  /** The identities that its page's new address may have, as for `urls`. */
  readonly movedTo?: readonly string[] | typeof NO_MOVE;
  readonly coder?: string;
  readonly note?: string;
  readonly draw?: Draw;
}

function addTo(index: Map<string, Judgement[]>, key: string, judgement: Judgement): void {
  const others = index.get(key);
  if (others) others.push(judgement);
  else index.set(key, [judgement]);
}

/** A researcher's judgements, found by URL. */
export class Judgements {
  private readonly byUrl = new Map<string, Judgement[]>();
  private readonly byHost = new Map<string, Judgement[]>();

  constructor(readonly all: readonly Judgement[] = []) {
    for (const judgement of all) {
      for (const url of judgement.urls) addTo(this.byUrl, url, judgement);
      if (judgement.site) addTo(this.byHost, new URL(`http://${judgement.site}`).hostname, judgement);
    }
  }

  /** Those that name this very URL. */
  ofUrl(url: string): readonly Judgement[] {
    return this.byUrl.get(url) ?? [];
  }

  /** Those that name a site which the URL is on, the widest first. */
  ofSite(url: string): readonly Judgement[] {
    if (this.byHost.size === 0) return [];
    const labels = new URL(url).hostname.split('.');
    return labels
      .flatMap((_, first) => this.byHost.get(labels.slice(first).join('.')) ?? [])
      .filter(({ site = '' }) => isOnSite(url, site))
      .sort((a, b) => (a.site?.length ?? 0) - (b.site?.length ?? 0));
  }

  movedTo(url: string): Judgement['movedTo'] {
    return this.ofUrl(url).find(({ movedTo }) => movedTo)?.movedTo;
  }

  stops(url: string): boolean {
    return [...this.ofUrl(url), ...this.ofSite(url)].some(({ codes }) => codes.includes(STOP));
  }

  /**
   * It changes with the codes, verdicts and moves, and with who gave them if several did. Notes, order and format play
   * no part.
   */
  digest(): string {
    const coders = this.all.map(({ coder = '' }) => coder.toLowerCase());
    const hasSeveral = new Set(coders).size > 1;
    const lines = this.all.map(({ urls, site, codes, correction, movedTo }, place) => {
      const said = [
        site ?? urls,
        codes.toSorted(),
        correction?.round,
        correction?.outcome,
        ...(movedTo ? [movedTo] : []),
      ];
      return JSON.stringify(hasSeveral ? [...said, coders[place]] : said);
    });
    return digestOf([...new Set(lines)].sort().join('\n'));
  }
}
