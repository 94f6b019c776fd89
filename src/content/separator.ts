import { LRUCache } from 'lru-cache';
import type { Facts } from '../model/facts.js';
import type { Layout } from '../model/layout.js';
import { entryOf } from '../system/maps.js';
import { mainStretches, textOf, type Stretches } from './main-content.js';
import type { HostSample, TextOrigin, StoredPage } from './origins.js';
import { Recurrence, lineHashesOf, type LineHashes } from './recurrence.js';
import { sketchOf } from './similarity.js';

/** The hashes of so many lines are kept, since an unchanged page is among its host's pages in every round. */
const LINES_KEPT = 8_000_000;
const OVERHEAD_IN_LINES = 150;

/** Reads the page that a URL gave in a round, from the evidence. Both are ids. It gives `lost` if the WARC file is. */
export type LayoutReader = (url: number, round: number) => { text: string; layout: Layout } | 'lost' | undefined;

export type Texts = Pick<Facts, 'text' | 'document'>;

/** The id of a text, and its origin if it is an HTML page's. Any other text is all main content. */
export interface Unseparated {
  readonly id: number;
  readonly origin: TextOrigin | undefined;
}

export interface Separated {
  readonly id: number;
  readonly stretches: Stretches;
  /** Of the main content. */
  readonly sketch: readonly number[];
  /** Whether it went without its layout, since its WARC record could not be read. */
  readonly lacksEvidence: boolean;
}

/** Finds the main content of stored texts. It remembers what it has learnt of their hosts. */
export class Separator {
  private readonly recurrences = new Map<HostSample, Recurrence>();
  private readonly hashed = new LRUCache<number, LineHashes & { title?: string }>({
    maxSize: LINES_KEPT,
    sizeCalculation: ({ lines }) => lines.length + OVERHEAD_IN_LINES,
  });

  constructor(
    private readonly texts: Texts,
    private readonly readLayout?: LayoutReader,
  ) {}

  separate({ id, origin }: Unseparated): Separated {
    const text = this.texts.text(id);
    const read = origin && this.readLayout?.(origin.url, origin.sample.round);
    // The stored text is not the reply's own if the page was rendered, or was read by another reader.
    const layout = read !== 'lost' && read?.text === text ? read.layout : undefined;
    const stretches = origin ? this.stretchesOf(text, layout, origin) : [0, text.length];
    return { id, stretches, sketch: Array.from(sketchOf(textOf(text, stretches))), lacksEvidence: read === 'lost' };
  }

  private stretchesOf(text: string, layout: Layout | undefined, origin: TextOrigin): Stretches {
    const { sample } = origin;
    const hashes = this.hashesOf(origin, text);
    const site = entryOf(
      this.recurrences,
      sample,
      () => new Recurrence(sample.pages.map((page) => this.hashesOf(page))),
    );
    return mainStretches({ text, title: hashes.title, layout }, hashes, site);
  }

  private hashesOf(page: StoredPage, text?: string): LineHashes & { title?: string } {
    const known = this.hashed.get(page.text);
    if (known) return known;
    const { title } = this.texts.document(page.document);
    const hashes = { ...lineHashesOf({ text: text ?? this.texts.text(page.text), title }), title };
    this.hashed.set(page.text, hashes);
    return hashes;
  }
}

/** Puts each host's texts together, so that `separateEach` need remember only one host at a time. */
export const hostByHost = ({ origin: a }: Unseparated, { origin: b }: Unseparated): number => {
  const [host, other] = [a?.sample.host ?? '', b?.sample.host ?? ''];
  return host === other ? (a?.sample.t ?? 0) - (b?.sample.t ?? 0) : host < other ? -1 : 1;
};

export function* separateEach(
  all: Iterable<Unseparated>,
  texts: Texts,
  readLayout?: LayoutReader,
): Iterable<Separated> {
  let current: { host: string | undefined; separator: Separator } | undefined;
  for (const each of all) {
    const host = each.origin?.sample.host;
    if (!current || current.host !== host) current = { host, separator: new Separator(texts, readLayout) };
    yield current.separator.separate(each);
  }
}
