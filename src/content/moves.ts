// A lapsed page has moved if its main content now stands, nearly unchanged, at one other address that did not have it
// before. This file finds such moves among the pages that a study holds. It indexes the sketches of the lapsed pages,
// looks up every other text in that index, and compares only the few texts that it finds there in full.
import type { Facts, History, UrlHistory } from '../model/facts.js';
import { isLapse, isRead } from '../model/outcome.js';
import { siteOf, plainAddress } from '../model/url.js';
import { entryOf } from '../system/maps.js';
import { SKETCH_SIZE, resemblance, shinglesOf, type Shingles } from './similarity.js';
import type { StoredContents } from './stored.js';

/** `t` is the place of the round in which it was found. The URLs are ids. */
export interface FoundMove {
  readonly t: number;
  readonly from: number;
  readonly to: number;
  readonly similarity: number;
}

/** A run of rounds in which a URL that had matched did not match again. */
export interface Lapse {
  readonly url: UrlHistory;
  /** The last round in which it matched, and its text then. */
  readonly lastMatch: number;
  readonly text: number;
  /** The later rounds in which it was inaccessible or did not match. */
  readonly rounds: readonly number[];
}

/** The least similarity of a move whose title or file name is the same, and of one with no such support. */
export const ALIKE = 0.5;
const NEARLY_UNCHANGED = 0.75;
/** In shingles. A short text, such as "Coming soon", may be on any number of unrelated pages. */
const SHORT = 12;
const FEWEST_SHINGLES = 3;
/** Texts that share fewer hashes of their sketches than this are not compared. */
const FEWEST_SHARED = 4;
/** A hash that more lapsed pages than this have is in some common phrase, and tells nothing. */
const MOST_HOLDERS = 50;
/** Of the texts that share most with a lapsed page's sketch, so many are compared in full. */
const COMPARED = 4;

export function* lapsesOf(url: UrlHistory, roundCount: number): Iterable<Lapse> {
  let lapse: (Lapse & { rounds: number[] }) | undefined;
  for (const [t, seen] of url.history.slice(0, roundCount).entries()) {
    if (isLapse(seen?.outcome)) lapse?.rounds.push(t);
    if (seen?.outcome !== 'match') continue;
    if (lapse?.rounds.length) yield lapse;
    lapse = seen.text === undefined ? undefined : { url, lastMatch: t, text: seen.text, rounds: [] };
  }
  if (lapse?.rounds.length) yield lapse;
}

const textAt = (history: History, t: number): number | undefined =>
  isRead(history[t]?.outcome) ? history[t]?.text : undefined;

export const isSameAddress = (a: string, b: string): boolean => plainAddress(a) === plainAddress(b);

/** Where a URL's document really stood in a round. */
function addressAt({ url, history }: UrlHistory, t: number, facts: Facts): string {
  const final = history[t]?.final;
  return plainAddress(final === undefined ? url : facts.url(final));
}

const fileNameOf = (address: string): string => address.slice(address.lastIndexOf('/') + 1).replace(/\.\w{2,5}$/, '');

/** Whether a similarity is clearly above another: it leaves at most half as much unexplained. */
const isClearlyAbove = (best: number, other: number): boolean => 1 - best < (1 - other) / 2;

/** A text that may be like a lapsed page's, at one address in one round. */
interface Candidate {
  readonly url: UrlHistory;
  readonly address: string;
  readonly text: number;
  /** How many hashes of its sketch are in the lapsed page's. */
  readonly shared: number;
}

type Scored = Candidate & { readonly score: number };

interface Compared {
  readonly shingles: Shingles;
  /** The first line of the main content, which is the page's own part of its title, or else its heading. */
  readonly heading: string;
}

class MoveFinder {
  /** The URLs that ever had each text. */
  private readonly holders = new Map<number, UrlHistory[]>();
  /** For each text, the first round in which it stood at each address. */
  private readonly arrivals = new Map<number, Map<string, number>>();

  constructor(
    private readonly contents: StoredContents,
    urls: readonly UrlHistory[],
    roundCount: number,
  ) {
    for (const url of urls) {
      for (let t = 0; t < roundCount; t++) {
        const text = textAt(url.history, t);
        const isAsBefore = text === textAt(url.history, t - 1) && url.history[t]?.final === url.history[t - 1]?.final;
        if (text === undefined || isAsBefore) continue;
        const holders = entryOf(this.holders, text, () => []);
        if (holders.at(-1) !== url) holders.push(url);
        const arrivals = entryOf(this.arrivals, text, () => new Map());
        const address = addressAt(url, t, contents.facts);
        arrivals.set(address, Math.min(t, arrivals.get(address) ?? t));
      }
    }
  }

  /** For the text of each lapse, the texts whose sketches share hashes with its own, and how many. */
  similarTexts(lapses: readonly Lapse[]): Map<number, Map<number, number>> {
    const similar = new Map(lapses.map(({ text }) => [text, new Map([[text, SKETCH_SIZE]])]));
    this.contents.separateAhead([...similar.keys(), ...this.holders.keys()]);
    const index = new Map<number, number[]>();
    for (const text of similar.keys()) {
      for (const hash of this.contents.sketch(text)) entryOf(index, hash, () => []).push(text);
    }
    for (const text of this.holders.keys()) {
      const counts = new Map<number, number>();
      for (const hash of this.contents.sketch(text)) {
        const lapsed = index.get(hash);
        if (!lapsed || lapsed.length > MOST_HOLDERS) continue;
        for (const each of lapsed) counts.set(each, (counts.get(each) ?? 0) + 1);
      }
      for (const [each, shared] of counts) if (shared >= FEWEST_SHARED) similar.get(each)?.set(text, shared);
    }
    return similar;
  }

  /** The first round in which one new address is the clear winner. */
  moveOf(lapse: Lapse, similar: ReadonlyMap<number, number>): FoundMove | undefined {
    const compared = new Map<number, Compared>();
    const read = (text: number): Compared => entryOf(compared, text, () => this.read(text));
    const scoreOf = (text: number): number => resemblance(read(lapse.text).shingles, read(text).shingles);
    const bestOf = (candidates: readonly Candidate[]): Scored[] =>
      candidates
        .slice(0, COMPARED)
        .map((candidate) => ({ ...candidate, score: scoreOf(candidate.text) }))
        .sort((a, b) => b.score - a.score);

    const former = addressAt(lapse.url, lapse.lastMatch, this.contents.facts);
    const arrivals = [...similar.keys()].flatMap((text) => [...(this.arrivals.get(text) ?? [])]);
    const hadIt = new Set([former, ...arrivals.filter(([, t]) => t <= lapse.lastMatch).map(([address]) => address)]);
    if (arrivals.every(([address]) => hadIt.has(address))) return undefined;

    for (const t of lapse.rounds) {
      const candidates = this.candidates(similar, t);
      const [best, second] = bestOf(candidates.filter(({ address }) => !hadIt.has(address)));
      if (!best || best.score < ALIKE || (second && !isClearlyAbove(best.score, second.score))) continue;
      // The page is still there, and has only stopped matching.
      const own = textAt(lapse.url.history, t);
      if (own !== undefined && scoreOf(own) >= ALIKE) continue;

      const relatives = (): Scored[] => bestOf(candidates.filter(({ address }) => hadIt.has(address)));
      const { shingles, heading } = read(lapse.text);
      if (shingles.length < SHORT) {
        const isOnlyCopy = best.score === 1 && relatives().every(({ score }) => score < 1);
        if (shingles.length < FEWEST_SHINGLES || !isOnlyCopy || siteOf(best.url.url) !== siteOf(lapse.url.url))
          continue;
      }
      const hasSameName = read(best.text).heading === heading || fileNameOf(best.address) === fileNameOf(former);
      if (!hasSameName && best.score < 1) {
        // In a series of pages that are much alike, such as release notes, a new one is like any that is lost.
        const isInSeries = relatives().some(({ score }) => score < 1 && !isClearlyAbove(best.score, score));
        if (best.score < NEARLY_UNCHANGED || isInSeries) continue;
      }
      return { t, from: lapse.url.id, to: best.url.id, similarity: best.score };
    }
    return undefined;
  }

  /** One for each address that had one of these texts in a round, the most alike first. */
  private candidates(similar: ReadonlyMap<number, number>, t: number): Candidate[] {
    const all: Candidate[] = [];
    for (const [text, shared] of similar) {
      for (const url of this.holders.get(text) ?? []) {
        if (textAt(url.history, t) === text)
          all.push({ url, text, shared, address: addressAt(url, t, this.contents.facts) });
      }
    }
    const redirects = ({ url }: Candidate): number => Number(url.history[t]?.final !== undefined);
    all.sort((a, b) => b.shared - a.shared || redirects(a) - redirects(b) || (a.url.url < b.url.url ? -1 : 1));
    const seen = new Set<string>();
    return all.filter(({ address }) => !seen.has(address) && seen.add(address));
  }

  private read(text: number): Compared {
    const main = this.contents.mainText(text);
    return { shingles: shinglesOf(main), heading: main.split('\n', 1)[0]?.toLowerCase() ?? '' };
  }
}

/** Where several lapsed pages lead to one new address, it is the move of those that are most like it. */
function withoutWeakerClaims(moves: readonly FoundMove[]): FoundMove[] {
  const best = new Map<number, number>();
  for (const { to, similarity } of moves) best.set(to, Math.max(similarity, best.get(to) ?? 0));
  return moves.filter(({ to, similarity }) => similarity === best.get(to));
}

/** The moves of these lapses, to any of these URLs, in the first `roundCount` rounds. */
export function findMoves(
  contents: StoredContents,
  lapses: readonly Lapse[],
  urls: readonly UrlHistory[],
  roundCount: number,
): FoundMove[] {
  if (lapses.length === 0) return [];
  const finder = new MoveFinder(contents, urls, roundCount);
  const similar = finder.similarTexts(lapses);
  return withoutWeakerClaims(
    lapses.flatMap((lapse) => finder.moveOf(lapse, similar.get(lapse.text) ?? new Map()) ?? []),
  );
}
