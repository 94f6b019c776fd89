import { createHash } from 'node:crypto';
import type { Facts } from '../model/facts.js';
import { mainChangeOf, type MainChange, type Version } from './main-change.js';
import { textOf, type Stretches } from './main-content.js';
import { Origins, shortened } from './origins.js';
import {
  Separator,
  hostByHost,
  separateEach,
  type LayoutReader,
  type Separated,
  type Unseparated,
} from './separator.js';
import type { Shingles } from './similarity.js';

/** Raise it with any change to what this folder computes, so that no earlier result is taken from a cache. */
const METHOD_VERSION = 4;

/** Keeps results between runs. It may forget any of them. */
export interface DerivedCache {
  get(key: string): string | undefined;
  set(key: string, value: string): void;
}

export interface ContentSources {
  readonly readLayout?: LayoutReader;
  readonly cache?: DerivedCache;
  /** Gives what `separateEach` would, sooner and in any order. */
  readonly separateMany?: (all: readonly Unseparated[]) => Iterable<Separated>;
}

interface Separation {
  readonly stretches: Stretches;
  readonly sketch: Shingles;
}

/**
 * The main content of the texts in an archive, worked out when it is first asked for.
 *
 * A key in the cache is made from the digests of all the texts that the result depends on. So it holds
 * whatever is later imported, rejudged or restored.
 */
export class StoredContents {
  /** The texts that were separated without their layout, since their WARC records could not be read. */
  readonly withoutEvidence = new Set<number>();
  private knownOrigins: Origins | undefined;
  private knownDigests: Map<number, string> | undefined;
  private last: { readonly kind: string; readonly id: number; readonly value: unknown } | undefined;
  private readonly separations = new Map<number, Separation>();
  private readonly separator: Separator;

  constructor(
    readonly facts: Facts,
    private readonly sources: ContentSources = {},
  ) {
    this.separator = new Separator(facts, sources.readLayout);
  }

  /** The text with this id, without its site's template. Anything but an HTML page is all main content. */
  mainText(id: number): string {
    const { text, stretches } = this.version(id);
    return textOf(text, stretches);
  }

  /** The main contents of two versions of a page, unless they are the same. */
  mainChange(earlier: number, later: number): MainChange | undefined {
    return mainChangeOf(this.version(earlier), this.version(later));
  }

  /** The sketch of a text's main content. */
  sketch(id: number): Shingles {
    return this.separationOf(id).sketch;
  }

  /** For many texts that will all be asked about. It takes far less time and memory than to separate each when asked. */
  separateAhead(ids: Iterable<number>): void {
    const { readLayout, separateMany } = this.sources;
    const unknown = [...new Set(ids)].filter((id) => !this.knownSeparation(id));
    const all = unknown.map((id) => ({ id, origin: this.origins.of(id) })).sort(hostByHost);
    for (const separated of separateMany?.(all) ?? separateEach(all, this.facts, readLayout)) this.keep(separated);
  }

  /** Something that depends only on a text's main content, and on what `kind` says. It must survive `JSON.stringify`. */
  derived<Value>(kind: string, id: number, compute: () => Value): Value {
    // An unchanged page is asked about in one round after another.
    if (this.last?.id === id && this.last.kind === kind) return this.last.value as Value;
    const value = this.cached(this.keyOf(kind, id), compute, () => !this.withoutEvidence.has(id));
    this.last = { kind, id, value };
    return value;
  }

  /** Something that depends on all the ids, texts and outcomes of the first rounds. */
  derivedFromRounds<Value>(kind: string, roundCount: number, compute: () => Value): Value {
    if (!this.sources.cache) return compute();
    const key = `${METHOD_VERSION} ${this.digestOfRounds(roundCount)} ${kind}`;
    return this.cached(key, compute, () => this.withoutEvidence.size === 0);
  }

  private cached<Value>(key: string, compute: () => Value, isSure: () => boolean): Value {
    const { cache } = this.sources;
    const kept = cache?.get(key);
    if (kept !== undefined) return JSON.parse(kept) as Value;
    const value = compute();
    if (isSure()) cache?.set(key, JSON.stringify(value));
    return value;
  }

  private keyOf(kind: string, id: number): string {
    return `${METHOD_VERSION} ${this.origins.of(id)?.sample.key ?? ''} ${this.digestOf(id)} ${kind}`;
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

  private get origins(): Origins {
    return (this.knownOrigins ??= new Origins(this.facts, (text) => this.digestOf(text)));
  }

  private version(id: number): Version {
    const text = this.facts.text(id);
    return { text, stretches: this.origins.of(id) ? this.separationOf(id).stretches : [0, text.length] };
  }

  private separationOf(id: number): Separation {
    return this.knownSeparation(id) ?? this.keep(this.separator.separate({ id, origin: this.origins.of(id) }));
  }

  private knownSeparation(id: number): Separation | undefined {
    const known = this.separations.get(id);
    const kept = known ? undefined : this.sources.cache?.get(this.keyOf('separation', id));
    return kept === undefined ? known : this.remember(id, ...(JSON.parse(kept) as [Stretches, number[]]));
  }

  private keep({ id, stretches, sketch, lacksEvidence }: Separated): Separation {
    if (lacksEvidence) this.withoutEvidence.add(id);
    else this.sources.cache?.set(this.keyOf('separation', id), JSON.stringify([stretches, sketch]));
    return this.remember(id, stretches, sketch);
  }

  private remember(id: number, stretches: Stretches, sketch: readonly number[]): Separation {
    const separation = { stretches, sketch: new Int32Array(sketch) };
    this.separations.set(id, separation);
    return separation;
  }
}
