// Looks for the pages that a round found to be lost, at addresses that no source returned. It runs last, when every
// outcome is known. The addresses come from the researcher's judgements, from rules that the host's known moves and
// redirects show, and, if the topic asks for it, from an engine. Whether a page has moved is decided later, as for any
// other page of the study (content/moves.ts). This file only fetches the candidates and keeps the likely ones.
import pLimit from 'p-limit';
import { ArchiveReader } from '../../archive/reader.js';
import { applyRule, pageNameOf, rulesOf, type MoveRule } from '../../content/move-rules.js';
import { ALIKE, findMoves, isSameAddress, lapsesOf, type Lapse } from '../../content/moves.js';
import { signaturesAmong, titlePhraseOf } from '../../content/signature.js';
import { countShared, shinglesOf } from '../../content/similarity.js';
import type { StoredContents } from '../../content/stored.js';
import type { Guess, UrlHistory } from '../../model/facts.js';
import { NO_MOVE } from '../../model/judgements.js';
import { isRead } from '../../model/outcome.js';
import { hostOf } from '../../model/url.js';
import type { Visit } from '../../model/visit.js';
import type { LookUp } from '../../sources/source.js';
import { MINUTE } from '../../system/duration.js';
import { entryOf, groupedBy } from '../../system/maps.js';
import { contentCacheOf } from '../../workspace/contents/cache.js';
import { contentsOf } from '../../workspace/contents/contents.js';
import type { Progress } from '../progress.js';
import type { Collection } from './collect.js';
import type { Dispatcher } from './dispatcher.js';
import { searchLogFor, type RoundParts } from './search-context.js';

/** A rule is given up for the round once it has missed so many times more than it has been right, and so is a host. */
const MISSES = { ofRule: 3, ofHost: 10 };
const RULES_FOR_A_PAGE = 2;
const RESULTS_FOR_A_QUERY = 3;
/** An engine may need until the next round to find the new address. */
const ROUNDS_TO_ASK = 2;
/** The rarity of words is learnt from so many of the study's texts. */
const TEXTS_FOR_RARITY = 500;
/** A host that asks for a longer pause is left for a later round. */
const LONGEST_PAUSE = MINUTE;

interface Parts extends Collection, RoundParts {
  readonly dispatcher: Dispatcher;
  readonly report: (progress: Progress) => void;
}

/** `skipped` means that no request was made, or that it showed nothing either way. */
type GuessResult = 'found' | 'missed' | 'skipped';

class MoveSearch {
  /** The requests that may still be made in this round. */
  private left: number;
  /** This round's place among all rounds. */
  private readonly t: number;
  private readonly urls: UrlHistory[] = [];
  private readonly lapses: Lapse[] = [];
  /** The pages that are lost in this round, until a likely new address is known. */
  private readonly lost = new Map<number, Lapse>();
  /** The addresses that this round has visited, or is visiting. */
  private readonly visited = new Set<string>();
  /** The earlier guesses for each URL. */
  private readonly guesses = new Map<number, Guess[]>();
  /** A host has one request out at a time. */
  private readonly turns = new Map<string, ReturnType<typeof pLimit>>();

  constructor(
    private readonly parts: Parts,
    private readonly contents: StoredContents,
  ) {
    const { facts } = contents;
    this.left = parts.topic.moves.guesses;
    this.t = facts.rounds.findIndex(({ id }) => id === parts.round.id);
    for (const url of facts.histories()) {
      this.urls.push(url);
      if (url.history[this.t]) this.visited.add(url.url);
      for (const lapse of lapsesOf(url, this.t + 1)) {
        this.lapses.push(lapse);
        if (lapse.rounds.includes(this.t)) this.lost.set(url.id, lapse);
      }
    }
    for (const guess of facts.guesses()) {
      entryOf(this.guesses, guess.url, () => []).push(guess);
      if (guess.isKept && guess.round === parts.round.id) this.lost.delete(guess.url);
    }
  }

  async run(): Promise<void> {
    await this.followJudgements();
    if (this.lost.size === 0 || this.left === 0) return;
    await this.followRules();
    await this.askEngine();
  }

  /** Visits the new addresses that the researcher gave. A page with such a judgement needs no guess. */
  private async followJudgements(): Promise<void> {
    const { judgements } = this.parts;
    for (const lapse of this.lost.values()) {
      const movedTo = judgements.movedTo(lapse.url.url);
      if (movedTo === undefined) continue;
      this.lost.delete(lapse.url.id);
      if (movedTo === NO_MOVE || movedTo.some((url) => this.visited.has(url))) continue;
      for (const url of movedTo) if ((await this.guess(lapse, url, 'judgement')) === 'found') break;
    }
  }

  /** Finds the moves of these lapses among these URLs. Their pages are then no longer lost. */
  private knownMoves(lapses: readonly Lapse[], among: readonly UrlHistory[]): [from: string, to: string][] {
    const { facts } = this.contents;
    const moves = findMoves(this.contents, lapses, among, this.t + 1);
    for (const { from } of moves) this.lost.delete(from);
    return moves
      .map(({ from, to }): [string, string] => [facts.url(from), facts.url(to)])
      .filter(([from]) => this.parts.judgements.movedTo(from) === undefined);
  }

  /** Only a move that keeps the page's name shows a rule, so few texts have to be compared. */
  private movesThatKeptTheirNames(): [from: string, to: string][] {
    const byName = new Map(this.lapses.map(({ url }) => [pageNameOf(url.url), [] as UrlHistory[]]));
    byName.delete(undefined);
    for (const url of this.urls) byName.get(pageNameOf(url.url))?.push(url);
    const lapses = this.lapses.filter(({ url }) => (byName.get(pageNameOf(url.url))?.length ?? 0) > 1);
    return this.knownMoves(lapses, [...byName.values()].filter((urls) => urls.length > 1).flat());
  }

  private *otherKnownMoves(): Iterable<[from: string, to: string]> {
    const { judgements } = this.parts;
    for (const { url, history } of this.urls) {
      const final = history.findLast((seen) => isRead(seen?.outcome))?.final;
      if (final !== undefined) yield [url, this.contents.facts.url(final)];
      const movedTo = judgements.movedTo(url);
      if (movedTo !== NO_MOVE && movedTo?.[0]) yield [url, movedTo[0]];
    }
  }

  private async followRules(): Promise<void> {
    const moves = [...this.movesThatKeptTheirNames(), ...this.otherKnownMoves()];
    const allRules = rulesOf(moves.filter(([from, to]) => !isSameAddress(from, to)));
    const rules = groupedBy(allRules, ({ host }) => host);
    // The latest losses come first, since the older ones have had their guesses.
    const inOrder = [...this.lost.values()].sort(
      (a, b) => b.lastMatch - a.lastMatch || (a.url.url < b.url.url ? -1 : 1),
    );
    const byHost = groupedBy(inOrder, ({ url }) => new URL(url.url).host);
    const hostsAtOnce = pLimit(Math.max(1, this.parts.dispatcher.capacity));
    const work = [...byHost].map(([host, lapses]) =>
      hostsAtOnce(() => this.followRulesOn(lapses, rules.get(host) ?? [])),
    );
    for (const ended of await Promise.allSettled(work)) if (ended.status === 'rejected') throw ended.reason;
  }

  private async followRulesOn(lapses: readonly Lapse[], rules: readonly MoveRule[]): Promise<void> {
    const credit = new Map(rules.map((rule) => [rule, MISSES.ofRule]));
    let hostCredit = MISSES.ofHost;
    for (const lapse of lapses) {
      let tried = 0;
      for (const [rule, left] of credit) {
        const guess = left > 0 ? applyRule(rule, lapse.url.url) : undefined;
        if (guess === undefined) continue;
        if (hostCredit === 0) return;
        const result = await this.guess(lapse, guess, 'rule');
        const change = { found: 1, missed: -1, skipped: 0 }[result];
        credit.set(rule, left + change);
        hostCredit += change;
        if (result === 'found' || ++tried === RULES_FOR_A_PAGE) break;
      }
    }
  }

  private async askEngine(): Promise<void> {
    const { topic, sources, round, archive, workspace, signal, report } = this.parts;
    const source = sources.find(({ name }) => name === topic.moves.search);
    if (topic.moves.search !== undefined && !source?.lookUp) {
      report({
        kind: 'warning',
        message: `"moves.search" is "${topic.moves.search}", but no engine of this round has that name.`,
      });
    }
    const search = round.searches().find((each) => each.source === source?.name);
    // What is left of the budget belongs first to a search that is unfinished.
    if (!source?.lookUp || !search?.finished) return;
    this.knownMoves([...this.lost.values()], this.urls);
    const wanted = [...this.lost.values()].filter(({ url }) => {
      const asked = (this.guesses.get(url.id) ?? []).filter(({ target }) => target === undefined);
      return asked.length < ROUNDS_TO_ASK && asked.every((guess) => guess.round !== round.id);
    });
    if (wanted.length === 0) return;

    const log = searchLogFor(round.chunksOf(source.name), this.parts, () => {});
    const signatureOf = signaturesAmong(this.someMainTexts());
    const { problem, ...spent } = await source.lookUp({ ...workspace, log, signal }, async (lookUp) => {
      for (const lapse of wanted.sort((a, b) => b.lastMatch - a.lastMatch)) {
        if (this.left <= 0) return;
        await this.askFor(lapse, lookUp, signatureOf);
        archive.commit(() => round.recordGuess({ url: lapse.url.id, how: 'search', isKept: false }));
      }
    });
    archive.commit(() => round.saveSearch({ ...search, ...spent }));
    if (problem) report({ kind: 'warning', message: `${source.name} was not asked for every lost page. ${problem}` });
  }

  /** The title is asked for first, since it finds most pages (Klein and Nelson 2010). */
  private async askFor(lapse: Lapse, lookUp: LookUp, signatureOf: (text: string) => string[]): Promise<void> {
    const main = this.contents.mainText(lapse.text);
    const title = titlePhraseOf(main);
    for (const terms of [title ? [title] : [], signatureOf(main)]) {
      if (terms.length === 0 || this.left <= 0) continue;
      this.left -= 1;
      const results = await lookUp(terms);
      for (const url of results.filter((each) => !this.visited.has(each)).slice(0, RESULTS_FOR_A_QUERY)) {
        if ((await this.guess(lapse, url, 'search')) === 'found') return;
      }
    }
  }

  private someMainTexts(): string[] {
    const texts = this.urls.flatMap(({ history }) => history.findLast((seen) => seen?.outcome === 'match')?.text ?? []);
    const step = Math.ceil(texts.length / TEXTS_FOR_RARITY);
    return texts.filter((_, i) => i % step === 0).map((text) => this.contents.mainText(text));
  }

  private wasTried({ url }: Lapse, address: string): boolean {
    const target = this.contents.facts.idOf(address);
    return target !== undefined && (this.guesses.get(url.id) ?? []).some((guess) => guess.target === target);
  }

  /** Visits an address, and makes it a part of the round if it has much of what the lost page said. */
  private async guess(lapse: Lapse, address: string, how: Guess['how']): Promise<GuessResult> {
    const { archive, round, judgements } = this.parts;
    if (this.visited.has(address) || judgements.stops(address)) return 'skipped';
    if (how !== 'judgement') {
      if (this.left <= 0 || isSameAddress(address, lapse.url.url) || this.wasTried(lapse, address)) return 'skipped';
      this.left -= 1;
    }
    const visit = await this.visit(address);
    if (!visit) return 'skipped';

    const { outcome } = visit.verdict;
    const isKept = isRead(outcome) && (how === 'judgement' || this.holdsMuchOf(lapse, visit));
    // It may be the new address of another lost page.
    if (isKept || !isRead(outcome)) this.visited.add(address);
    archive.commit(() => {
      const target = archive.urls.add(address);
      const attempt = round.recordVisit(target, visit);
      if (isKept) round.decide(attempt);
      // An address that gave no answer is tried again in a later round.
      if (outcome !== 'unknown') round.recordGuess({ url: lapse.url.id, target, how, isKept });
    });
    if (!isKept) return 'missed';
    this.lost.delete(lapse.url.id);
    return 'found';
  }

  private holdsMuchOf({ text }: Lapse, { document }: Visit): boolean {
    const lost = shinglesOf(this.contents.mainText(text));
    const found = shinglesOf(typeof document === 'object' ? document.text : '');
    return lost.length > 0 && countShared(lost, found) >= ALIKE * lost.length;
  }

  private visit(url: string): Promise<Visit | undefined> {
    const { dispatcher, workspace, signal } = this.parts;
    const host = hostOf(url);
    return entryOf(this.turns, host, () => pLimit(1))(async () => {
      const pause = dispatcher.readyAt(host) - workspace.clock.now();
      if (pause > LONGEST_PAUSE) return undefined;
      if (pause > 0) await workspace.clock.sleep(pause, signal);
      let delivered: Visit | undefined;
      await dispatcher.dispatch({ host, requests: [{ url }] }, (visit) => void (delivered = visit));
      signal.throwIfAborted();
      return delivered;
    });
  }
}

export async function searchForMoves(parts: Parts): Promise<void> {
  const { archive, round, workspace, topic } = parts;
  archive.commit();
  if (!round.hasLapses()) return;
  const facts = new ArchiveReader(archive.dir, { withOpenRound: true });
  const cache = contentCacheOf(workspace, topic.name);
  try {
    await new MoveSearch(parts, contentsOf(facts, cache)).run();
  } finally {
    cache.close();
    facts.close();
  }
}
