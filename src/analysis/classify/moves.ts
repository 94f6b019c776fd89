import { findMoves, lapsesOf, type FoundMove } from '../../content/moves.js';
import { similarity } from '../../content/similarity.js';
import type { StoredContents } from '../../content/stored.js';
import type { Facts, Guess, History } from '../../model/facts.js';
import { NO_MOVE, type Judgements } from '../../model/judgements.js';
import { isRead } from '../../model/outcome.js';
import { groupedBy } from '../../system/maps.js';

/** A lapsed URL whose page was found at another address. */
export interface Move {
  /** The place of the round in which it was found. */
  readonly t: number;
  /** The ids of the two URLs. An address that the researcher gave has none until a round has visited it. */
  readonly from: number;
  readonly to: number | undefined;
  readonly movedTo: string;
  readonly similarity: number | undefined;
  /** Where the new address came from. `study` means that the study held it anyway. */
  readonly how: 'study' | Guess['how'];
  /** Whether the researcher's judgements name this move. */
  readonly isConfirmed: boolean;
}

/** For each URL that joined the study as a guess: the place of the round in which it did, and how. */
type GuessedUrls = ReadonlyMap<number, { readonly t: number; readonly how: Guess['how'] }>;

function foundMoves(contents: StoredContents, roundCount: number): FoundMove[] {
  const { facts } = contents;
  // Imported tables have no texts, and may be very large.
  if (roundCount < 2 || !facts.hasTexts()) return [];
  return contents.derivedFromRounds('moves', roundCount, () => {
    const urls = [...facts.histories()].filter(({ history }) => history.some((seen) => seen?.text !== undefined));
    const lapses = urls.flatMap((url) => [...lapsesOf(url, roundCount)]);
    return findMoves(contents, lapses, urls, roundCount);
  });
}

/** The move that a judgement adds. There is none for a URL that has never matched, or still does. */
function addedMove(
  from: number,
  addresses: readonly string[],
  contents: StoredContents,
  roundCount: number,
): Move | undefined {
  const { facts } = contents;
  const historyOf = (id: number | undefined): History =>
    id === undefined ? [] : facts.history(id).history.slice(0, roundCount);
  const history = historyOf(from);
  const lastMatch = history.findLastIndex((seen) => seen?.outcome === 'match');
  if (lastMatch < 0 || lastMatch === roundCount - 1) return undefined;
  const movedTo = addresses.find((address) => historyOf(facts.idOf(address)).some(Boolean));
  const to = movedTo === undefined ? undefined : facts.idOf(movedTo);
  const before = history[lastMatch]?.text;
  const after = historyOf(to).find((seen, t) => t > lastMatch && isRead(seen?.outcome))?.text;
  const hasTexts = before !== undefined && after !== undefined;
  return {
    t: lastMatch + 1,
    from,
    to,
    movedTo: movedTo ?? addresses[0] ?? '',
    similarity: hasTexts ? similarity(contents.mainText(before), contents.mainText(after)) : undefined,
    how: 'judgement',
    isConfirmed: true,
  };
}

/** The moves in the first `roundCount` rounds, as the researcher's judgements confirm, reject or replace them. */
function movesOf(contents: StoredContents, roundCount: number, judgements: Judgements, guessed: GuessedUrls): Move[] {
  const { facts } = contents;
  const moves = foundMoves(contents, roundCount).flatMap((move): Move | [] => {
    const movedTo = facts.url(move.to);
    const judged = judgements.movedTo(facts.url(move.from));
    if (judged === NO_MOVE || (judged && !judged.includes(movedTo))) return [];
    const guess = guessed.get(move.to);
    return {
      ...move,
      movedTo,
      how: guess && guess.t <= move.t ? guess.how : 'study',
      isConfirmed: judged !== undefined,
    };
  });
  const moved = new Set(moves.map(({ from }) => from));
  for (const { urls, movedTo } of judgements.all) {
    if (movedTo === undefined || movedTo === NO_MOVE) continue;
    for (const from of urls.flatMap((url) => facts.idOf(url) ?? [])) {
      const move = moved.has(from) ? undefined : addedMove(from, movedTo, contents, roundCount);
      if (move) moves.push(move);
      moved.add(from);
    }
  }
  return moves.sort((a, b) => a.t - b.t || (facts.url(a.from) < facts.url(b.from) ? -1 : 1));
}

function guessedUrls(facts: Facts): GuessedUrls {
  const places = new Map(facts.rounds.map(({ id }, t) => [id, t]));
  const guessed = new Map<number, { t: number; how: Guess['how'] }>();
  for (const { target, round, how, isKept } of facts.guesses()) {
    const t = places.get(round);
    if (isKept && target !== undefined && t !== undefined && !guessed.has(target)) guessed.set(target, { t, how });
  }
  return guessed;
}

/**
 * A study's moves, found when they are first asked for. Rounds are counted from the archive's first, whatever the view.
 */
export class StudyMoves {
  private readonly guessed: GuessedUrls;
  private known: { all: Move[]; byOldUrl: Map<number, Move[]>; newUrls: Set<number | undefined> } | undefined;

  constructor(
    private readonly contents: StoredContents,
    private readonly roundCount: number,
    private readonly judgements: Judgements,
  ) {
    this.guessed = guessedUrls(contents.facts);
  }

  all(): readonly Move[] {
    return this.found.all;
  }

  from(id: number): readonly Move[] {
    return this.found.byOldUrl.get(id) ?? [];
  }

  /** Takes the ids of the URLs of each page that has several, and puts both ends of each move in one page. */
  joining(pages: ReadonlyMap<number, readonly number[]>): Map<number, readonly number[]> {
    const joined = new Map(pages);
    for (const { from, to } of this.all()) {
      if (to === undefined) continue;
      const ids = [...new Set([...(joined.get(from) ?? [from]), ...(joined.get(to) ?? [to])])].sort((a, b) => a - b);
      for (const id of ids) joined.set(id, ids);
    }
    return joined;
  }

  /**
   * No source gave an address that we guessed, so it would feign growth, and lower each engine's coverage. It is left
   * out until a source returns it, unless a move that is followed leads to it.
   */
  withoutGuessed(id: number, history: History, areMovesFollowed = false): History {
    const guessedIn = this.guessed.get(id)?.t;
    if (guessedIn === undefined || (areMovesFollowed && this.found.newUrls.has(id))) return history;
    const returnedIn = history.findIndex((seen, t) => t >= guessedIn && seen && seen.sources.length > 0);
    return history.map((seen, t) => (t < guessedIn || (returnedIn >= 0 && t >= returnedIn) ? seen : undefined));
  }

  private get found(): NonNullable<StudyMoves['known']> {
    if (this.known) return this.known;
    const all = movesOf(this.contents, this.roundCount, this.judgements, this.guessed);
    const byOldUrl = groupedBy(all, ({ from }) => from);
    return (this.known = { all, byOldUrl, newUrls: new Set(all.map(({ to }) => to)) });
  }
}
