import { changesOf, type SourceChange } from '../measures/drift/source-changes.js';
import type { Study } from '../study.js';
import { ROUND, SOURCE, column, type Table } from './table.js';

export type SearchRow = {
  round: string;
  source: string;
  kind: string;
  vendor: string;
  index: string;
  scope: string;
  change: SourceChange['change'] | null;
  changeDetail: string | null;
  finished: boolean | null;
  problem: string | null;
  chunks: number;
  requests: number;
  cost: number | null;
  currency: string | null;
  noiseFloor: number | null;
};

export function searchRows({ rounds, sources, facts }: Study): SearchRow[] {
  const changes = changesOf(sources);
  return rounds.flatMap(({ id, label }, t) => {
    const chunks = new Map<string, number>();
    for (const { source, purpose } of facts.chunks(id)) {
      if (purpose === 'search') chunks.set(source, (chunks.get(source) ?? 0) + 1);
    }
    return sources.flatMap((trail, s): SearchRow | [] => {
      const search = trail.searches[t];
      const profile = (search ?? trail.searches[t - 1])?.profile;
      if (!profile) return [];
      const { change = null, detail = null } = changes[s]?.[t] ?? {};
      return {
        round: label,
        source: trail.name,
        kind: profile.kind,
        vendor: profile.vendor,
        index: profile.index,
        scope: profile.scope,
        change,
        changeDetail: detail,
        finished: search?.finished ?? null,
        problem: search?.problem ?? null,
        chunks: chunks.get(trail.name) ?? 0,
        requests: search?.requests ?? 0,
        cost: search?.cost?.amount ?? null,
        currency: search?.cost?.currency ?? null,
        noiseFloor: search?.noiseFloor ?? null,
      };
    });
  });
}

export const searches: Table = {
  name: 'searches',
  rowFor: 'round and source that was asked in it, or left in it',
  columns: () => [
    ROUND,
    SOURCE,
    column('kind', 'string', 'engine, list or crawl.'),
    column('vendor', 'string', "The source's type."),
    column('index', 'string', 'Whose index answers.'),
    column('scope', 'string', 'What it searches: web, scholarly, or one collection.'),
    column('change', 'string', 'joined, left or reconfigured, where the source did so in this round.'),
    column('changeDetail', 'string', 'The settings that changed.'),
    column('finished', 'boolean', 'Whether it was searched to its end. Empty where it left.'),
    column('problem', 'string', 'Why not.'),
    column('chunks', 'integer', 'The queries into which the topic was split.'),
    column('requests', 'integer', 'The requests made.'),
    column('cost', 'number', 'What they cost.'),
    column('currency', 'string', "The cost's currency."),
    column('noiseFloor', 'number', 'The share of URLs that differed when a sample of chunks was asked twice.'),
  ],
  rows: searchRows,
};
