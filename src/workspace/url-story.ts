import type { Fate } from '../analysis/classify/fates.js';
import type { MatchedIn } from '../analysis/classify/matched-in.js';
import type { Move } from '../analysis/classify/moves.js';
import { statusName, type Status } from '../analysis/classify/statuses.js';
import { copyOf, lossOf } from '../analysis/measures/copies.js';
import type { Study } from '../analysis/study.js';
import type { Attempt, Copy, DocumentFact, Observation, Round } from '../model/facts.js';
import { groupedBy } from '../system/maps.js';
import { matcherFor } from '../query/match.js';
import { absenceNotes, type AbsenceNote } from './absence-notes.js';
import { sampleNotes } from './sample-notes.js';
import type { Topic } from './topic.js';

/** One URL in one round, with the evidence for its verdict. */
export interface Episode {
  readonly round: Round;
  readonly observation: Observation;
  /** The fate and the statuses are those of its page. */
  readonly fate: Fate | undefined;
  readonly statuses: Readonly<Record<string, Status>>;
  /** Its rank or its citations at each sampled source, in words. */
  readonly samples: readonly string[];
  readonly absences: readonly AbsenceNote[];
  readonly attempts: readonly Attempt[];
  readonly document: DocumentFact | undefined;
  /** Whether its text differs from the last one read. */
  readonly changed: boolean;
  readonly matchedIn: MatchedIn | undefined;
  /** Where its page was found in this round, after it had lapsed here. */
  readonly move: Move | undefined;
  /** The lapsed URLs whose page was found here in this round. */
  readonly movedFrom: readonly string[];
  /** In the round in which its page was lost, what the web archives were found to hold. */
  readonly copy: Copy | undefined;
  /** The text around each of the query's terms that occurs. */
  readonly passages: Readonly<Record<string, string>>;
}

export interface UrlStory {
  readonly url: string;
  /** The other URLs of its page. */
  readonly aliases: readonly string[];
  readonly episodes: readonly Episode[];
}

/** What came of an attempt, in a few words. */
export function resultOf({ status, outcome, reason, detail, void: isVoid }: Attempt): string {
  const parts = [status && `HTTP ${status}`, reason ?? outcome, detail, isVoid && 'void: our network was in doubt'];
  // The detail is often the status again.
  return [...new Set(parts)].filter(Boolean).join(', ');
}

const HOW: Readonly<Record<Move['how'], string>> = {
  study: 'found among the pages of the study',
  rule: "guessed from the site's other moves",
  search: 'found by asking an engine',
  judgement: 'given in your judgements',
};

/** The evidence for a move, in a few words. */
export function moveInWords({ how, similarity, isConfirmed }: Move): string {
  const alike = similarity !== undefined && `${Math.round(100 * similarity)}% the same`;
  return [HOW[how], alike, isConfirmed && how !== 'judgement' && 'confirmed by you'].filter(Boolean).join(', ');
}

/** A URL in every round that it was part of, if there was any. */
export function storyOf(
  study: Study,
  { query, match }: Pick<Topic, 'query' | 'match'>,
  url: string,
): UrlStory | undefined {
  const { facts, rounds, sources } = study;
  const id = facts.idOf(url);
  // An address that was guessed is in view only where moves are followed.
  const page = id === undefined ? undefined : (study.page(id) ?? study.with({ followMoves: true }).page(id));
  const own = page?.urls.find((each) => each.id === id);
  if (!page || !own) return undefined;

  const attempts = groupedBy(facts.attempts(own.id), ({ round }) => round);
  const departures = study.movesFrom(own.id);
  const arrivals = study.moves().filter(({ to }) => to === own.id);
  const asSurvivor = study.asSurvivor(own.id);
  const lostIn = lossOf(page)?.lapse;
  const matcher = matcherFor({ query, match });
  function passagesIn(text: string): Record<string, string> {
    return Object.fromEntries(matcher.found(text).map((term) => [term, matcher.passage(text, term) ?? '']));
  }

  let last: { text: number; passages: Record<string, string> } | undefined;
  const episodes = rounds.flatMap((round, t): Episode | [] => {
    const observation = own.history[t] ?? asSurvivor[t];
    if (!observation) return [];
    const { document, text } = observation;
    const changed = text !== undefined && last !== undefined && text !== last.text;
    if (text !== undefined && text !== last?.text) last = { text, passages: passagesIn(facts.text(text)) };
    const statuses = sources.flatMap(({ name }, s): [string, Status][] => {
      const status = statusName(page.statuses[s]?.[t]);
      return status ? [[name, status]] : [];
    });
    return {
      round,
      observation,
      fate: page.fates[t],
      statuses: Object.fromEntries(statuses),
      samples: sampleNotes(study, page, t),
      absences: absenceNotes(study, page, t),
      attempts: attempts.get(round.id) ?? [],
      document: document === undefined ? undefined : facts.document(document),
      changed,
      matchedIn: study.matchedIn(url, observation, t),
      move: departures.find((move) => move.t === t),
      movedFrom: arrivals.filter((move) => move.t === t).map(({ from }) => facts.url(from)),
      copy: t === lostIn ? copyOf(study, page) : undefined,
      passages: text === undefined ? {} : (last?.passages ?? {}),
    };
  });
  return { url, aliases: page.urls.filter((each) => each !== own).map((each) => each.url), episodes };
}
