import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Facts } from '../model/facts.js';
import type { Layout } from '../model/layout.js';
import { isRead } from '../model/outcome.js';
import { hostOf } from '../model/url.js';
import { digestOf } from '../system/digest.js';
import { entryOf } from '../system/maps.js';
import { mainStretches, textOf, type Stretches } from './main-content.js';
import { Recurrence, lineHashesOf, type LineHashes } from './recurrence.js';
import { sketchOf, type Shingles } from './similarity.js';

/** Raise it with any change to what this folder computes, so that no earlier result is taken from a cache. */
const METHOD_VERSION = 4;
/** A host's template is learnt from at most this many of its pages in a round. */
const MOST_PAGES = 500;
/** The hashes of so many lines are kept, since an unchanged page is among its host's pages in every round. */
const LINES_KEPT = 8_000_000;
const OVERHEAD_IN_LINES = 150;

/** Keeps results between runs. It may forget any of them. */
export interface DerivedCache {
  get(key: string): string | undefined;
  set(key: string, value: string): void;
}

/** Reads the page that a URL gave in a round, from the evidence. Both are ids. It gives `lost` if the WARC file is. */
export type LayoutReader = (url: number, round: number) => { text: string; layout: Layout } | 'lost' | undefined;

export interface ContentSources {
  readonly readLayout?: LayoutReader;
  readonly cache?: DerivedCache;
}

/** The HTML pages that one host showed in one round. */
interface HostInRound {
  /** The id of the round. */
  readonly round: number;
  /** The id of a document for each of its texts. */
  readonly documents: Map<number, number>;
  sample?: { readonly texts: readonly number[]; readonly key: string };
  recurrence?: Recurrence;
}

/** Where an HTML text was first seen. */
interface Origin {
  /** The round's place among all rounds. */
  readonly t: number;
  readonly url: number;
  readonly address: string;
  readonly host: HostInRound;
}

interface Separation {
  readonly stretches: Stretches;
  readonly sketch: Shingles;
}

/** Enough of a digest to tell a study's texts apart. */
const shortened = (digest: string): string => digest.slice(-16);

/**
 * More may be known of a site in one round than in another, so a line can be main content in one version of a page and
 * template in the next. That is no change of the page. This leaves out the lines that the other version has as template.
 */
function withoutSeparatedOtherwise(main: string, otherMain: string, otherText: string): string {
  if (main === otherMain) return main;
  const template = new Set(otherText.split('\n'));
  for (const line of otherMain.split('\n')) template.delete(line);
  return main
    .split('\n')
    .filter((line) => !template.has(line))
    .join('\n');
}

/**
 * The main content of the texts in an archive, worked out when it is first asked for. A text is separated once, among
 * the pages of its host in the first round that had it. So later rounds never change it.
 *
 * A key in the cache is made from the digests of all the texts that the result depends on. So it holds
 * whatever is later imported, rejudged or restored.
 */
export class StoredContents {
  /** The texts that were separated without their layout, since their WARC records could not be read. */
  readonly withoutEvidence = new Set<number>();
  private knownOrigins: Map<number, Origin> | undefined;
  private knownDigests: Map<number, string> | undefined;
  private last: { readonly kind: string; readonly id: number; readonly value: unknown } | undefined;
  private readonly separations = new Map<number, Separation>();
  private readonly hashed = new LRUCache<number, LineHashes & { title?: string }>({
    maxSize: LINES_KEPT,
    sizeCalculation: ({ lines }) => lines.length + OVERHEAD_IN_LINES,
  });

  constructor(
    readonly facts: Facts,
    private readonly sources: ContentSources = {},
  ) {}

  /** The text with this id, without its site's template. Anything but an HTML page is all main content. */
  mainText(id: number): string {
    const text = this.facts.text(id);
    return this.origins.has(id) ? textOf(text, this.separationOf(id).stretches) : text;
  }

  /** The main contents of two versions of a page, unless they are the same. */
  mainChange(earlier: number, later: number): { before: string; after: string } | undefined {
    const before = withoutSeparatedOtherwise(this.mainText(earlier), this.mainText(later), this.facts.text(later));
    const after = withoutSeparatedOtherwise(this.mainText(later), this.mainText(earlier), this.facts.text(earlier));
    return before === after ? undefined : { before, after };
  }

  /** The sketch of a text's main content. */
  sketch(id: number): Shingles {
    return this.separationOf(id).sketch;
  }

  /** Something that depends only on a text's main content, and on what `kind` says. It must survive `JSON.stringify`. */
  derived<Value>(kind: string, id: number, compute: () => Value): Value {
    // An unchanged page is asked about in one round after another.
    if (this.last?.id === id && this.last.kind === kind) return this.last.value as Value;
    const host = this.origins.get(id)?.host;
    const key = `${host ? this.sampleOf(host).key : ''} ${this.digestOf(id)} ${kind}`;
    const value = this.cached(key, compute, () => !this.withoutEvidence.has(id));
    this.last = { kind, id, value };
    return value;
  }

  /** Something that depends on all the ids, texts and outcomes of the first rounds. */
  derivedFromRounds<Value>(kind: string, roundCount: number, compute: () => Value): Value {
    if (!this.sources.cache) return compute();
    return this.cached(`${this.digestOfRounds(roundCount)} ${kind}`, compute, () => this.withoutEvidence.size === 0);
  }

  private cached<Value>(key: string, compute: () => Value, isSure: () => boolean): Value {
    const { cache } = this.sources;
    const versioned = `${METHOD_VERSION} ${key}`;
    const kept = cache?.get(versioned);
    if (kept !== undefined) return JSON.parse(kept) as Value;
    const value = compute();
    if (isSure()) cache?.set(versioned, JSON.stringify(value));
    return value;
  }

  /** Unlike the study's published digest it has the ids in it, and is quick to make. */
  private digestOfRounds(roundCount: number): string {
    const hash = createHash('sha256');
    for (const { id, url, history } of this.facts.histories()) {
      const seen = history.slice(0, roundCount);
      const said = seen.map((each) => each && `${each.outcome} ${each.final} ${each.text && this.digestOf(each.text)}`);
      if (seen.some(Boolean)) hash.update(`${id} ${url} ${said.join()}\n`);
    }
    return hash.digest('hex');
  }

  private digestOf(text: number): string {
    this.knownDigests ??= this.facts.textDigests();
    return shortened(this.knownDigests.get(text) ?? '');
  }

  private get origins(): ReadonlyMap<number, Origin> {
    return (this.knownOrigins ??= this.findOrigins());
  }

  private findOrigins(): Map<number, Origin> {
    const { facts } = this;
    const origins = new Map<number, Origin>();
    const hosts = new Map<string, HostInRound[]>();
    for (const { id, url, history } of facts.histories()) {
      let ownHost: string | undefined;
      for (const [t, { id: round }] of facts.rounds.entries()) {
        const { outcome, type, text, document, final } = history[t] ?? {};
        if (type !== 'html' || text === undefined || document === undefined) continue;
        // An error page or a wall is no sign of what the site's own pages have in common.
        if (!isRead(outcome)) continue;
        const name = final === undefined ? (ownHost ??= hostOf(url)) : hostOf(facts.url(final));
        const rounds = entryOf(hosts, name, () => []);
        const host = (rounds[t] ??= { round, documents: new Map() });
        host.documents.set(text, document);
        const first = origins.get(text);
        // Ids depend on which download ended first, so a tie is settled by the address.
        if (!first || t < first.t || (t === first.t && url < first.address)) {
          origins.set(text, { t, url: id, address: url, host });
        }
      }
    }
    return origins;
  }

  /** The texts from which a host's template is learnt. Digests are as good as random, so the lowest are a fair sample. */
  private sampleOf(host: HostInRound): NonNullable<HostInRound['sample']> {
    if (host.sample) return host.sample;
    const all = [...host.documents.keys()].map((text) => ({ text, digest: this.digestOf(text) }));
    const drawn = all.sort((a, b) => (a.digest < b.digest ? -1 : 1)).slice(0, MOST_PAGES);
    const key = shortened(digestOf(drawn.map(({ digest }) => digest).join()));
    return (host.sample = { texts: drawn.map(({ text }) => text), key });
  }

  private hashesOf(id: number, { documents }: HostInRound, text?: string): LineHashes & { title?: string } {
    const known = this.hashed.get(id);
    if (known) return known;
    const { title } = this.facts.document(documents.get(id) as number);
    const hashes = { ...lineHashesOf({ text: text ?? this.facts.text(id), title }), title };
    this.hashed.set(id, hashes);
    return hashes;
  }

  private separationOf(id: number): Separation {
    return entryOf(this.separations, id, () => {
      const [stretches, sketch] = this.derived('separation', id, (): [Stretches, number[]] => {
        const text = this.facts.text(id);
        const origin = this.origins.get(id);
        const found = origin ? this.separate(id, text, origin) : [0, text.length];
        return [found, Array.from(sketchOf(textOf(text, found)))];
      });
      return { stretches, sketch: new Int32Array(sketch) };
    });
  }

  private separate(id: number, text: string, { url, host }: Origin): Stretches {
    const hashes = this.hashesOf(id, host, text);
    host.recurrence ??= new Recurrence(this.sampleOf(host).texts.map((each) => this.hashesOf(each, host)));
    const read = this.sources.readLayout?.(url, host.round);
    if (read === 'lost') this.withoutEvidence.add(id);
    // The stored text is not the reply's own if the page was rendered, or was read by another reader.
    const layout = read !== 'lost' && read?.text === text ? read.layout : undefined;
    return mainStretches({ text, title: hashes.title, layout }, hashes, host.recurrence);
  }
}
