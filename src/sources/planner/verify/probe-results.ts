import type { Chunk } from '../read/chunk.js';

/** Before any witness, one probe in eight is taken to miss a page that is there. */
const ASSUMED = { misses: 1, tries: 8 } as const;

/** What the probes for one page have shown. */
export interface PageResult {
  readonly tries: number;
  /** The tries that did not find it, and that a working engine answered to their end. */
  readonly misses: number;
  readonly isFound: boolean;
}

const UNTRIED: PageResult = { tries: 0, misses: 0, isFound: false };

/** What this round's probes have shown. It is made from their chunks alone, so a search that resumes knows it all. */
export class ProbeResults {
  private readonly pages = new Map<string, PageResult>();
  private readonly witnesses = { tries: 0, missed: [] as string[] };

  constructor(chunks: readonly Chunk[]) {
    for (const chunk of chunks) this.add(chunk);
  }

  /** How often a probe misses a page that the engine has. */
  get missRate(): number {
    return (this.witnesses.missed.length + ASSUMED.misses) / (this.witnesses.tries + ASSUMED.tries);
  }

  get witnessesTried(): number {
    return this.witnesses.tries;
  }

  get missedWitnesses(): readonly string[] {
    return [...new Set(this.witnesses.missed)];
  }

  /** The witnesses that later probes have missed too, as when the engine's copy has other text than ours. */
  get unfindableWitnesses(): readonly string[] {
    return this.missedWitnesses.filter((url) => !this.of(url).isFound && this.of(url).misses > 0);
  }

  of(url: string): PageResult {
    return this.pages.get(url) ?? UNTRIED;
  }

  add({ plan: { probe, verdict, vouched }, ranks, isWhole, pagesRead }: Chunk): void {
    if (!probe || pagesRead.length === 0) return;
    const counts = verdict !== 'void';
    for (const url of probe.sought) {
      const { tries, misses, isFound } = this.of(url);
      const isMiss = isWhole && vouched === true && !ranks.has(url);
      this.pages.set(url, {
        tries: tries + Number(counts),
        misses: misses + Number(isMiss),
        isFound: isFound || ranks.has(url),
      });
    }
    for (const url of counts ? probe.witnesses : []) {
      if (ranks.has(url) || isWhole) this.witnesses.tries += 1;
      if (!ranks.has(url) && isWhole) this.witnesses.missed.push(url);
    }
  }
}
