import type { MatchMode } from '../model/visit.js';
import { fold } from './fold.js';
import { unfolded } from './match.js';
import { termFinder } from './term.js';

/** Where a term stands in a text as it was written. */
export interface Occurrence {
  readonly term: string;
  readonly start: number;
  readonly end: number;
}

/** Pieces of about 200 characters. Each ends where folding cannot join it to the next, as it would after a hyphen. */
const PIECE = /[^]{1,200}[^]*?(?:[\p{L}\p{N}.,][ \n](?=[\p{L}\p{N}])|[。，、]|$)/gu;

/** A text folded piece by piece, so that a place in the folded text is soon traced back. */
class FoldedText {
  readonly folded: string;
  private readonly pieces: { readonly text: string; readonly start: number; readonly foldedStart: number }[] = [];

  constructor(text: string) {
    let folded = '';
    for (const { 0: piece, index } of text.matchAll(PIECE)) {
      this.pieces.push({ text: piece, start: index, foldedStart: folded.length });
      folded += fold(piece);
    }
    this.folded = folded;
  }

  /** The place in the text as written. */
  original(offset: number): number {
    const piece = this.pieces.findLast(({ foldedStart }) => foldedStart <= offset);
    return piece ? piece.start + unfolded(piece.text, offset - piece.foldedStart) : 0;
  }
}

/** Returns a function that finds every occurrence of some terms in a text, in the text's order. */
export function occurrenceFinder(terms: readonly string[], mode: MatchMode = 'words'): (text: string) => Occurrence[] {
  const finders = terms.map((term) => ({ term, find: termFinder(term, mode) }));
  return (written) => {
    const text = new FoldedText(written);
    const found: Occurrence[] = [];
    for (const { term, find } of finders) {
      for (let hit = find(text.folded); hit; hit = find(text.folded, hit.end)) {
        found.push({ term, start: text.original(hit.start), end: text.original(hit.end) });
      }
    }
    return found.sort((a, b) => a.start - b.start);
  };
}
