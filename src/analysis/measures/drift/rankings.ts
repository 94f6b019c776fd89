import { capabilitiesOf, type ChunkFact } from '../../../model/search.js';
import type { Study } from '../../study.js';
import { rankBiasedOverlap } from './estimators.js';

/** An engine's answer to the unsplit query, as pages in order of rank. */
export interface Ranking {
  /** The query without what only one engine's syntax needs. */
  readonly query: string;
  readonly pages: readonly number[];
}

// Ranks beyond this weigh less than a millionth together.
const DEPTH = 150;

const withoutSyntax = (query: string): string =>
  query
    .replace(/["+()]|\bAND\b/g, ' ')
    .trim()
    .replace(/\s+/g, ' ')
    .toLowerCase();

function rankingOf(study: Study, round: number, { id, query }: ChunkFact): Ranking {
  const pages = new Set<number>();
  let lastRank = 0;
  for (const { url, rank } of study.facts.retrievals(round, id)) {
    // To learn whether a query is capped, the planner skips to its last results. They do not follow on from the first.
    if (rank > lastRank + 1) break;
    lastRank = rank;
    const urlId = study.facts.idOf(url);
    if (urlId !== undefined && pages.add(study.pageId(urlId)).size === DEPTH) break;
  }
  return { query: withoutSyntax(query), pages: [...pages] };
}

/** For each round, each engine's ranking. A search begins with the unsplit query, so that is its first chunk. */
export function rankingsOf(study: Study): Map<string, Ranking>[] {
  return study.rounds.map(({ id, searches }) => {
    const engines = new Set(searches.flatMap(({ source, profile }) => (capabilitiesOf(profile).ranks ? source : [])));
    const first: ChunkFact[] = [];
    for (const chunk of study.facts.chunks(id)) {
      if (chunk.purpose === 'search' && engines.delete(chunk.source)) first.push(chunk);
    }
    return new Map(first.map((chunk) => [chunk.source, rankingOf(study, id, chunk)]));
  });
}

/** Only answers to one query can be compared. */
export const rankOverlap = (a: Ranking | undefined, b: Ranking | undefined): number | null =>
  a && b && a.query === b.query ? rankBiasedOverlap(a.pages, b.pages) : null;
