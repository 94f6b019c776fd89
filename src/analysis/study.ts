// The analysis derives everything from the recorded facts, and stores nothing. A `Study` is those facts seen through a
// view (view.ts). It yields one classified page at a time: classify/ joins URLs into pages, applies the researcher's
// judgements, and gives each page its fates and statuses. measures/ count over those pages, most as a `Tally`, so that
// many share one scan. tables/ turns the counts into the rows that `export` writes and the report prints, and
// findings/ into sentences, with intervals from inference/.

import { StoredContents } from '../content/stored.js';
import { InputError } from '../system/errors.js';
import type { Facts, History, Observation, Round, UrlHistory } from '../model/facts.js';
import { Judgements } from '../model/judgements.js';
import type { ShownResult } from '../model/search.js';
import { suggest } from '../system/nearest.js';
import { isOnSite } from '../model/url.js';
import { BY_URL, identityOf, withLossesByMerging, type Identity } from './classify/identity.js';
import {
  countJudgements,
  applyJudgements,
  requireKnown,
  type CorrectedPage,
  type JudgementCounts,
} from './classify/judgements.js';
import {
  matchLocatorFor,
  matchingTexts,
  withoutTemplateMatch,
  type MatchedIn,
  type MatchLocator,
} from './classify/matched-in.js';
import { factsUnder, judgementsUnder } from './classify/other-query.js';
import { StudyMoves, type Move } from './classify/moves.js';
import { pageOf, type Page, type StudySource } from './classify/pages.js';
import { factsOfSources } from './classify/some-sources.js';
import { absenceIn } from './classify/statuses.js';
import type { View } from './view.js';

export type { View };

/** The `scope` that the topic's file gives to sources. It says what they search, so it holds for past rounds too. */
export type Scopes = ReadonlyMap<string, string>;

/** Reads the engines' stored replies in a round again, and gives what they showed for each chunk. */
export type ShownResultsReader = (round: Round) => AsyncIterable<{ chunk: number; results: readonly ShownResult[] }>;

/** A count that is fed each page in turn, so that many share one scan. */
export interface Tally<Result> {
  add(page: Page): void;
  result(): Result;
}

export type Tallies<Results> = { readonly [Name in keyof Results]: Tally<Results[Name]> };

/** Several tallies as one, whose result has theirs under the same names. */
function combined<Results extends object>(tallies: Tallies<Results>): Tally<Results> {
  const named = Object.entries<Tally<unknown>>(tallies);
  const all = named.map(([, tally]) => tally);
  return {
    add(page) {
      for (const tally of all) tally.add(page);
    },
    result: () => Object.fromEntries(named.map(([name, tally]) => [name, tally.result()])) as Results,
  };
}

const NOT_CHECKED: Observation = { outcome: 'unknown', reason: 'not-checked', sources: [] };
const NO_PAGE: CorrectedPage = { urls: [], codes: [], applied: [], corrected: 0 };

function placeOf(rounds: readonly Round[], label: string): number {
  const labels = rounds.map((round) => round.label);
  if (labels.includes(label)) return labels.indexOf(label);
  const advice = labels.length > 0 ? suggest(label, labels) : 'The topic has no finished round yet.';
  throw new InputError(`There is no round "${label}".`, advice);
}

function sourcesOf(rounds: readonly Round[], scopes: Scopes): StudySource[] {
  const latest = new Map(rounds.flatMap(({ searches }) => searches.map(({ source, profile }) => [source, profile])));
  return [...latest].map(([name, profile]) => {
    const searches = rounds.map((round) => round.searches.find(({ source }) => source === name));
    const absences = searches.map((search) => search && absenceIn(search));
    return { name, profile: { ...profile, scope: scopes.get(name) ?? profile.scope }, searches, absences };
  });
}

/** The facts, seen through a view. Wherever a round is a number (often `t`), it is a place in `rounds`. */
export class Study {
  readonly facts: Facts;
  readonly judgements: Judgements;
  readonly rounds: readonly Round[];
  readonly sources: readonly StudySource[];
  private readonly start: number;
  private readonly end: number;
  private readonly allMoves: StudyMoves;
  private knownMoves: readonly Move[] | undefined;
  private knownPageUrls: ReadonlyMap<number, readonly number[]> | undefined;
  private knownIdentity: Identity | undefined;
  private readonly locators: MatchLocator[] = [];
  private knownFragments: ReadonlySet<number> | undefined;
  private areMatchesSeparated = false;
  private knownCounts: JudgementCounts | undefined;

  constructor(
    private readonly recorded: Facts,
    readonly view: View = {},
    readonly contents = new StoredContents(recorded),
    private readonly given = new Judgements(),
    private readonly scopes: Scopes = new Map(),
    readonly shownResults?: ShownResultsReader,
  ) {
    const { from, asOf, query, sources } = view;
    const asked = sources === undefined ? recorded : factsOfSources(sources, recorded);
    const facts = (this.facts = query === undefined ? asked : factsUnder(query, asked));
    const judgements = (this.judgements = query === undefined ? given : judgementsUnder(query, given, recorded));
    this.start = from === undefined ? 0 : placeOf(facts.rounds, from);
    this.end = asOf === undefined ? facts.rounds.length : placeOf(facts.rounds, asOf) + 1;
    if (asOf !== undefined && this.start >= this.end) {
      throw new InputError(`The round "${from}" comes after "${asOf}".`, 'Name the earlier round first.');
    }
    this.rounds = facts.rounds.slice(this.start, this.end);
    this.sources = sourcesOf(this.rounds, scopes);
    this.allMoves = new StudyMoves(contents, this.end, judgements);
    requireKnown(judgements, facts.rounds, view.codes);
  }

  /** The same facts, through this view with some options changed. */
  with(options: Pick<View, 'matchIn' | 'followMoves'>): Study {
    return new Study(
      this.recorded,
      { ...this.view, ...options },
      this.contents,
      this.given,
      this.scopes,
      this.shownResults,
    );
  }

  /** The label of the round at a place, or else of the last round. It is empty if there is no such round. */
  label(t = this.rounds.length - 1): string {
    return this.rounds[t]?.label ?? '';
  }

  /** Every page in view, in one ordered scan. */
  pages(): Iterable<Page> {
    this.separateMatches();
    return this.classified(this.correctedPages(this.facts.histories()));
  }

  /** Hands over every page in view, and returns what `digest` would. */
  async pagesWithDigest(use: (page: Page) => void): Promise<string> {
    this.separateMatches();
    const begun = new Set<readonly number[]>();
    for await (const { histories, digest } of this.facts.historiesWithDigest(this.end)) {
      for (const page of this.classified(this.correctedPages(histories, begun))) use(page);
      if (digest) return digest;
    }
    throw new Error('The histories ended without a digest.');
  }

  /** The page to which the URL with this id belongs, if it is in view. */
  page(id: number): Page | undefined {
    return this.classify(this.corrected((this.pageUrls.get(id) ?? [id]).map((each) => this.facts.history(each))));
  }

  /** A URL's observations as a survivor. They are in no page's history, and so in no count, unless the view says so. */
  asSurvivor(id: number): History {
    if (!this.rounds.some(({ past }) => past?.survivors)) return [];
    const history = this.facts.history(id).history.slice(this.start, this.end);
    return history.map((seen) => (seen?.survivor ? seen : undefined));
  }

  /** A number that the URLs of one page share, and no others. */
  pageId(id: number): number {
    return this.pageUrls.get(id)?.[0] ?? id;
  }

  /** The text with this id, without its site's template. */
  mainText(id: number): string {
    return this.contents.mainText(id);
  }

  /** Where a URL's match in round `t` stands. It gives nothing for any other outcome, or where no text is stored. */
  matchedIn(url: string, seen: Observation | undefined, t: number): MatchedIn | undefined {
    return (this.locators[t] ??= matchLocatorFor(this.rounds[t] as Round, this.contents))(url, seen);
  }

  /** The moves of the pages in view, by round and then by old address. */
  moves(): readonly Move[] {
    return (this.knownMoves ??= this.allMoves.all().flatMap((move) => this.moveInView(move)));
  }

  /** The moves away from the URL with this id. There are several only if it came back in between. */
  movesFrom(id: number): Move[] {
    return this.allMoves.from(id).flatMap((move) => this.moveInView(move));
  }

  /** Feeds every page to each tally, and returns their results under the same names. */
  tally<Results extends object>(tallies: Tallies<Results>, pages: Iterable<Page> = this.pages()): Results {
    const all = combined(tallies);
    for (const page of pages) all.add(page);
    return all.result();
  }

  /**
   * What the judgements did to the pages of these rounds, whatever their type or site. It takes a scan if there are
   * any.
   */
  judgementCounts(): JudgementCounts {
    return (this.knownCounts ??= countJudgements(this.judgements, this.correctedPages(this.facts.histories())));
  }

  /** The digest of the facts up to the last round in view. It takes a scan. Judgements have a digest of their own. */
  digest(): string {
    return this.facts.digest(this.end);
  }

  /** Which URLs are one page, as of the last round in view. */
  get identity(): Identity {
    return (this.knownIdentity ??= this.view.by === 'url' ? BY_URL : identityOf(this.contents, this.end));
  }

  /** For each URL that shares a page with another, the ids of all that page's URLs. */
  private get pageUrls(): ReadonlyMap<number, readonly number[]> {
    const { pages } = this.identity;
    return (this.knownPageUrls ??= this.view.followMoves ? this.allMoves.joining(pages) : pages);
  }

  /** A move is in view if its old address matched in an earlier round that is in view. */
  private moveInView(move: Move): Move[] {
    const t = move.t - this.start;
    const old = this.page(move.from)?.urls.find(({ id }) => id === move.from);
    return old?.history.some((seen, round) => round < t && seen?.outcome === 'match') ? [{ ...move, t }] : [];
  }

  private *classified(pages: Iterable<CorrectedPage>): Iterable<Page> {
    for (const each of pages) {
      const page = this.classify(each);
      if (page) yield page;
    }
  }

  /** A page of several URLs is made when the first of them comes, and is then among those `begun`. */
  private *correctedPages(urls: Iterable<UrlHistory>, begun = new Set<readonly number[]>()): Iterable<CorrectedPage> {
    const pages = this.pageUrls;
    for (const url of urls) {
      const ids = pages.get(url.id);
      if (ids && begun.has(ids)) continue;
      if (ids) begun.add(ids);
      const page = this.corrected(ids?.map((id) => (id === url.id ? url : this.facts.history(id))) ?? [url]);
      if (page) yield page;
    }
  }

  private corrected(urls: readonly UrlHistory[]): CorrectedPage | undefined {
    const seen: UrlHistory[] = [];
    for (const { id, url, history: recorded } of urls) {
      const counted = this.allMoves.withoutGuessed(id, recorded, this.view.followMoves);
      const all = withLossesByMerging(counted, this.identity.mergedAway.get(id));
      const inRange = this.rounds.length === all.length ? all : all.slice(this.start, this.end);
      const history = this.byMainContent(url, this.withoutSurvivors(inRange));
      if (history.some((each) => each !== undefined)) seen.push({ id, url, history });
    }
    return seen.length > 0 ? applyJudgements(seen, this.judgements, this.rounds) : undefined;
  }

  /** A URL that was found later was alive later, so its earlier rounds would hide loss and feign growth. */
  private withoutSurvivors(history: History): History {
    if (this.view.withSurvivors || !history.some((seen) => seen?.survivor)) return history;
    return history.map((seen) => (seen?.survivor ? undefined : seen));
  }

  /** Under `--match-in main`, a scan needs the main content of every match. */
  private separateMatches(): void {
    if (this.view.matchIn !== 'main' || this.areMatchesSeparated) return;
    this.contents.separateAhead(matchingTexts(this.facts, this.start, this.end));
    this.areMatchesSeparated = true;
  }

  /** Under `--match-in main`, takes away the matches that rest on a template. */
  private byMainContent(url: string, history: History): History {
    if (this.view.matchIn !== 'main') return history;
    return history.map((seen, t) => {
      if (seen?.document === undefined || this.matchedIn(url, seen, t) !== 'template') return seen;
      const isFragment = (this.knownFragments ??= new Set(this.facts.fragments())).has(seen.document);
      return withoutTemplateMatch(seen, isFragment, this.facts.document(seen.document).shortfall);
    });
  }

  private classify({ urls, codes }: CorrectedPage = NO_PAGE): Page | undefined {
    const { types, sites, codes: wanted } = this.view;
    if (urls.length === 0 || (wanted && !wanted.some((code) => codes.includes(code)))) return undefined;
    const seen = urls.map((url) => this.inView(url));
    const page = pageOf(seen, this.sources, codes, this.facts);
    const isOn = (site: string): boolean => isOnSite(page.address, site) || seen.some(({ url }) => isOnSite(url, site));
    if (sites && !sites.some(isOn)) return undefined;
    return !types || (page.type && types.includes(page.type)) ? page : undefined;
  }

  private inView({ id, url, history }: UrlHistory): UrlHistory {
    if (!this.view.unknownAs && !history.includes(undefined)) return { id, url, history };
    let hasMatched = false;
    const seen = history.map((recorded): Observation | undefined => {
      // An imported round may lack a URL that matched before. That is no evidence of its death.
      const observation = recorded ?? (hasMatched ? NOT_CHECKED : undefined);
      hasMatched ||= observation?.outcome === 'match';
      const { unknownAs } = this.view;
      return unknownAs && observation?.outcome === 'unknown' ? { ...observation, outcome: unknownAs } : observation;
    });
    return { id, url, history: seen };
  }
}
