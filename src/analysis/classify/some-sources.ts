// The view `--source`: a study's facts as they would be if only some of its sources had been asked.
import type { Facts, UrlHistory } from '../../model/facts.js';
import { InputError } from '../../system/errors.js';
import { suggest } from '../../system/nearest.js';
import { changedFacts } from './changed-facts.js';

function requireAsked(names: readonly string[], { rounds }: Facts): void {
  const asked = [...new Set(rounds.flatMap(({ searches }) => searches.map(({ source }) => source)))];
  const stray = names.find((name) => !asked.includes(name));
  if (stray === undefined) return;
  throw new InputError(`No round asked a source "${stray}".`, asked.length > 0 ? suggest(stray, asked) : undefined);
}

/** A URL would have been visited only if one of these sources returned it, or if it had matched after one did. */
function historyWith(names: readonly string[], { id, url, history }: UrlHistory): UrlHistory {
  const isKept = (source: string): boolean => names.includes(source);
  const finders = history.flatMap((seen) => seen?.sources ?? []);
  // What no source brought, such as the rows of an import, does not depend on which were asked.
  const isImported = finders.length === 0 || history.find(Boolean)?.sources.length === 0;
  let isFollowed = isImported && (finders.length === 0 || finders.some(isKept));
  const kept = history.map((seen) => {
    const sources = seen?.sources.filter(isKept) ?? [];
    if (!seen || (sources.length === 0 && !isFollowed)) return undefined;
    isFollowed ||= seen.outcome === 'match';
    return { ...seen, sources, settled: seen.settled?.filter(isKept) };
  });
  return { id, url, history: kept };
}

export function factsOfSources(names: readonly string[], facts: Facts): Facts {
  requireAsked(names, facts);
  const isKept = ({ source }: { readonly source: string }): boolean => names.includes(source);
  return changedFacts(facts, (url) => historyWith(names, url), {
    rounds: facts.rounds.map((round) => ({ ...round, searches: round.searches.filter(isKept) })),
    chunks: (round) => [...facts.chunks(round)].filter(isKept),
    answers: (round) => facts.answers(round).filter(isKept),
    *retrievals(round, chunk) {
      for (const retrieval of facts.retrievals(round, chunk)) if (isKept(retrieval)) yield retrieval;
    },
  });
}
