// The view `--query`: a study's facts as they would be under another query. Each stored text is tested again, and a
// search is kept wherever it also answers for the new query. `rejudge --into` keeps searches by the same rule.
import { collectedQuery, type Facts, type Observation, type Round, type UrlHistory } from '../../model/facts.js';
import { Judgements } from '../../model/judgements.js';
import { isRead } from '../../model/outcome.js';
import { withoutDates } from '../../model/search-log.js';
import { absenceIsEvidence, capabilitiesOf, type Search } from '../../model/search.js';
import { clausesOf, implies, isCoveredBy } from '../../query/implication.js';
import { matcherFor, withoutLastWord, type Matcher, type Truth } from '../../query/match.js';
import type { Clause } from '../../query/normal-form.js';
import { queryOf } from '../../query/parse.js';
import { InputError } from '../../system/errors.js';
import { entryOf } from '../../system/maps.js';
import { changedFacts } from './changed-facts.js';

/** How the new query stands to the one by which a round was judged. Both hold if they are the same. */
interface Relation {
  /** All that matches the new query matches the old. */
  readonly isNarrower: boolean;
  readonly isWider: boolean;
}

function relationsTo(query: string | undefined, rounds: readonly Round[]): Relation[] {
  const known = new Map<string | undefined, Relation>();
  return rounds.map(({ topic }) =>
    entryOf(known, topic.query, () => ({
      isNarrower: implies(queryOf(query), queryOf(topic.query)),
      isWider: implies(queryOf(topic.query), queryOf(query)),
    })),
  );
}

/** A chunk's query as the engine was sent it. One that is limited to some dates covers no query of ours. */
function clausesSent(query: string): Clause[] {
  try {
    return query === '' || withoutDates(query) !== query ? [] : clausesOf(queryOf(query));
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

/** Whether reading this source's chunks to their ends has, whenever it was done, found all that the source has. */
function isKnownToBeStrict({ rounds }: Facts, source: string): boolean {
  const finished = rounds.flatMap(({ searches }) => searches.filter((each) => each.source === source && each.finished));
  return finished.length > 0 && finished.every(absenceIsEvidence);
}

/** Whether a search that was cut short had read all the chunks of the new query, and failed only in other ones. */
function wasFinishedFor(query: string | undefined, search: Search, round: Round, facts: Facts): boolean {
  if (!capabilitiesOf(search.profile).showsCoverage || !isKnownToBeStrict(facts, search.source)) return false;
  // An empty answer may be a passing fault, which only a finished search has checked.
  const read = [...facts.chunks(round.id)]
    .filter(({ source, purpose, finished }) => source === search.source && purpose === 'search' && finished)
    .flatMap((chunk) => (chunk.results > 0 ? clausesSent(chunk.query) : []));
  // If every chunk was read, the search failed since the engine could not be believed.
  return isCoveredBy(clausesOf(queryOf(query)), read) && !isCoveredBy(clausesOf(queryOf(round.topic.query)), read);
}

/** A study's rounds under another query. Where that may match what was never searched for, a round has no searches. */
export function roundsUnder(query: string | undefined, facts: Facts): Round[] {
  const relations = relationsTo(query, facts.rounds);
  return facts.rounds.map((round, t) => {
    const { isNarrower, isWider } = relations[t] as Relation;
    // The top of a ranking, or an answer, for one query is not that for another.
    const answering = round.searches.filter(
      ({ profile }) => isNarrower && (isWider || !capabilitiesOf(profile).isSampled),
    );
    const searches = answering.map((search) =>
      !search.finished && wasFinishedFor(query, search, round, facts)
        ? { ...search, finished: true, exhaustive: true, problem: undefined }
        : search,
    );
    const collectedWith = isNarrower && isWider ? round.topic.collectedWith : { query: collectedQuery(round) };
    return { ...round, searches, topic: { ...round.topic, query, collectedWith } };
  });
}

/**
 * Tests stored texts against the query of some rounds. Each document is tested once for each URL that a `site:` may ask
 * about.
 */
class Retester {
  private readonly matcher: Matcher;
  private readonly fragments: ReadonlySet<number>;
  private readonly asksForSite: boolean;
  private readonly truths = new Map<number | string, Truth>();

  constructor(
    private readonly facts: Facts,
    query: string,
  ) {
    const match = facts.rounds.at(-1)?.topic.match === 'substring' ? 'substring' : 'words';
    this.matcher = matcherFor({ query, match });
    this.fragments = new Set(facts.fragments());
    this.asksForSite = clausesOf(queryOf(query)).some(({ include, exclude }) =>
      [...include, ...exclude].some(({ kind }) => kind === 'site'),
    );
  }

  /** The observation with its outcome under the new query. */
  retested(url: string, seen: Observation, { isNarrower, isWider }: Relation): Observation {
    const { outcome, reason, document } = seen;
    if (document === undefined) {
      // A row of an imported table has no text, so only logic can carry its outcome over.
      const isStillSo = outcome === 'match' ? isWider : outcome !== 'no-match' || isNarrower;
      return isStillSo ? seen : { ...seen, outcome: 'unknown', reason: 'not-checked' };
    }
    const shortfall = (): string | undefined => this.facts.document(document).shortfall;
    // The text of a stand-in says nothing of the page. That of a document which was read in part may prove a match.
    const wasPartlyRead =
      outcome === 'unknown' && (reason === 'cut-off' || reason === 'oversized' || reason === shortfall());
    if (!isRead(outcome) && !wasPartlyRead) return seen;
    const truth = this.truthOf(document, url, seen.final);
    if (truth !== undefined) return { ...seen, outcome: truth ? 'match' : 'no-match', reason: undefined };
    return wasPartlyRead ? seen : { ...seen, outcome: 'unknown', reason: shortfall() ?? 'cut-off' };
  }

  private truthOf(document: number, url: string, final: number | undefined): Truth {
    const key = this.asksForSite ? `${document} ${final} ${url}` : document;
    if (this.truths.has(key)) return this.truths.get(key);
    const { type, shortfall, text: id } = this.facts.document(document);
    const endsEarly = this.fragments.has(document);
    const whole = !endsEarly && !shortfall;
    const text = this.facts.text(id);
    const urls = final === undefined ? [url] : [url, this.facts.url(final)];
    const truth = this.matcher.test({ text: endsEarly ? withoutLastWord(text) : text, whole, type, urls });
    // Only a document read in full is ever said not to match.
    return this.truths.set(key, truth || (whole ? truth : undefined)).get(key);
  }
}

/** The facts under another query. */
export function factsUnder(query: string, facts: Facts): Facts {
  const rounds = roundsUnder(query, facts);
  const relations = relationsTo(query, facts.rounds);
  const retester = new Retester(facts, query);
  const searched = rounds.map(({ searches }) => searches.map(({ source }) => source));
  const withoutIndex = rounds.map(({ searches }) =>
    searches.filter(({ profile }) => !capabilitiesOf(profile).hasIndex).map(({ source }) => source),
  );

  function historyUnder({ id, url, history }: UrlHistory): UrlHistory {
    let wasOfOtherPart = false;
    const retested = history.map((recorded, t) => {
      if (!recorded) return undefined;
      const seen = retester.retested(url, recorded, relations[t] as Relation);
      if (seen.outcome === 'match') wasOfOtherPart = false;
      else if (recorded.outcome === 'match' && seen.outcome === 'no-match') wasOfOtherPart = true;
      // An engine that returned a page for another part of the old query gave no stale result for this one.
      const kept = (wasOfOtherPart ? withoutIndex : searched)[t] ?? [];
      return { ...seen, sources: seen.sources.filter((source) => kept.includes(source)) };
    });
    return { id, url, history: retested };
  }

  return changedFacts(facts, historyUnder, { rounds });
}

/** The judgements without the verdicts that hold only for the old query. */
export function judgementsUnder(query: string, judgements: Judgements, { rounds }: Facts): Judgements {
  const relations = relationsTo(query, rounds);
  const byLabel = new Map(rounds.map(({ label }, t) => [label, relations[t]]));
  return new Judgements(
    judgements.all.map((judgement) => {
      const { round = '', outcome } = judgement.correction ?? {};
      const { isNarrower = true, isWider = true } = byLabel.get(round) ?? {};
      const isOutdated = (outcome === 'match' && !isWider) || (outcome === 'no-match' && !isNarrower);
      return isOutdated ? { ...judgement, correction: undefined } : judgement;
    }),
  );
}
