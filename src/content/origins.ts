// A text is separated once, among the pages of its host in the first round that had it. So later rounds never change
// its main content. This file finds that round, and those pages.
import type { Facts } from '../model/facts.js';
import { isRead } from '../model/outcome.js';
import { hostOf } from '../model/url.js';
import { digestOf } from '../system/digest.js';
import { entryOf } from '../system/maps.js';

/** A host's template is learnt from at most this many of its pages in a round. */
const MOST_PAGES = 500;

/** The ids of an HTML text, and of a document that has it. */
export interface StoredPage {
  readonly text: number;
  readonly document: number;
}

/** The pages from which a host's template in one round is learnt. */
export interface HostSample {
  readonly host: string;
  /** The round's place among all rounds, and its id. */
  readonly t: number;
  readonly round: number;
  readonly pages: readonly StoredPage[];
  /** It depends on the texts alone. */
  readonly key: string;
}

/** Where an HTML text was first seen. */
export interface TextOrigin extends StoredPage {
  /** The id of the URL. */
  readonly url: number;
  readonly sample: HostSample;
}

interface HostInRound extends Pick<HostSample, 'host' | 't' | 'round'> {
  /** The id of a document for each of its texts. */
  readonly documents: Map<number, number>;
  sample?: HostSample;
}

interface Sighting {
  readonly url: number;
  readonly address: string;
  readonly host: HostInRound;
}

/** Enough of a digest to tell a study's texts apart. */
export const shortened = (digest: string): string => digest.slice(-16);

function firstSightings(facts: Facts): Map<number, Sighting> {
  const sightings = new Map<number, Sighting>();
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
      const host = (rounds[t] ??= { host: name, t, round, documents: new Map() });
      host.documents.set(text, document);
      const first = sightings.get(text);
      // Ids depend on which download ended first, so a tie is settled by the address.
      if (!first || t < first.host.t || (t === first.host.t && url < first.address)) {
        sightings.set(text, { url: id, address: url, host });
      }
    }
  }
  return sightings;
}

/** The origins of all HTML texts in an archive. */
export class Origins {
  private readonly sightings: ReadonlyMap<number, Sighting>;

  constructor(
    facts: Facts,
    private readonly digestOfText: (text: number) => string,
  ) {
    this.sightings = firstSightings(facts);
  }

  /** There is none for a text that was never read as an HTML page. */
  of(text: number): TextOrigin | undefined {
    const first = this.sightings.get(text);
    if (!first) return undefined;
    const { url, host } = first;
    return { text, document: host.documents.get(text) as number, url, sample: (host.sample ??= this.drawn(host)) };
  }

  /** Digests are as good as random, so the lowest are a fair sample. */
  private drawn({ host, t, round, documents }: HostInRound): HostSample {
    const all = [...documents].map(([text, document]) => ({ text, document, digest: this.digestOfText(text) }));
    const drawn = all.sort((a, b) => (a.digest < b.digest ? -1 : 1)).slice(0, MOST_PAGES);
    const key = shortened(digestOf(drawn.map(({ digest }) => digest).join()));
    return { host, t, round, key, pages: drawn.map(({ text, document }) => ({ text, document })) };
  }
}
