import type { StoredContents } from '../../content/stored.js';
import type { Facts, Observation, Round } from '../../model/facts.js';
import type { MatchMode } from '../../model/visit.js';
import { matcherFor } from '../../query/match.js';
import { digestOf } from '../../system/digest.js';

/** Whether a page satisfies the query by its main content alone, or only with the help of its site's template. */
export type MatchedIn = 'main' | 'template';

/** It gives nothing unless the observation is a match whose text is stored. */
export type MatchLocator = (url: string, seen: Observation | undefined) => MatchedIn | undefined;

export function matchLocatorFor({ topic }: Round, contents: StoredContents): MatchLocator {
  const matcher = matcherFor({ query: topic.query, match: topic.match as MatchMode | undefined });
  const kind = `terms ${digestOf(JSON.stringify([topic.query, topic.match])).slice(-12)}`;
  return (url, seen) => {
    const { outcome, text, type, final } = seen ?? {};
    if (outcome !== 'match' || text === undefined) return undefined;
    if (type !== 'html' || topic.query === undefined) return 'main';
    const found = contents.derived(kind, text, () => matcher.found(contents.mainText(text)));
    const urls = final === undefined ? [url] : [url, contents.facts.url(final)];
    return matcher.testFound(found, { type, urls }) ? 'main' : 'template';
  };
}

/** The ids of the HTML texts that match in the rounds from `start` to just before `end`. */
export function* matchingTexts(facts: Facts, start: number, end: number): Iterable<number> {
  for (const { history } of facts.hasTexts() ? facts.histories() : []) {
    for (const seen of history.slice(start, end)) {
      if (seen?.outcome === 'match' && seen.type === 'html' && seen.text !== undefined) yield seen.text;
    }
  }
}

/**
 * A match in the template as `--match-in main` counts it. If part of the page went unread, the rest may hold the query.
 */
export function withoutTemplateMatch(
  seen: Observation,
  isFragment: boolean,
  shortfall: string | undefined,
): Observation {
  const reason = shortfall ?? (isFragment ? 'cut-off' : undefined);
  return { ...seen, outcome: reason ? 'unknown' : 'no-match', reason };
}
