import { addTo } from '../../system/maps.js';
import { changesOf, type SourceChange } from '../measures/drift/source-changes.js';
import { BEHAVIOURS } from '../../model/measurement.js';
import { isVerified } from '../measures/drift/verification.js';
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
  verified: boolean | null;
  reach: number | null;
  behaviours: string | null;
  absent: number | null;
  probed: number | null;
  foundByProbes: number | null;
};

export const VERIFIED = column(
  'verified',
  'boolean',
  "Whether an engine's absences were checked before they counted. False in imported rounds and those of release 1.0.0.",
);

export function searchRows({ rounds, sources, facts }: Study): SearchRow[] {
  const changes = changesOf(sources);
  return rounds.flatMap(({ id, label }, t) => {
    const chunks = new Map<string, number>();
    for (const { source, purpose } of facts.chunks(id)) {
      if (purpose === 'search') addTo(chunks, source);
    }
    return sources.flatMap((trail, s): SearchRow | [] => {
      const search = trail.searches[t];
      const profile = (search ?? trail.searches[t - 1])?.profile;
      if (!profile) return [];
      const { change = null, detail = null } = changes[s]?.[t] ?? {};
      const { reach, behaviours, probes } = search?.measured ?? {};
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
        verified: search ? isVerified(search) : null,
        reach: reach?.estimate ?? null,
        behaviours: behaviours?.join(' ') || null,
        absent: probes?.absent ?? null,
        probed: probes?.probed ?? null,
        foundByProbes: probes?.found ?? null,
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
    column('finished', 'boolean', 'Whether the search worked. Empty where it left.'),
    column('problem', 'string', 'Why not.'),
    column('chunks', 'integer', 'The queries into which the topic was split.'),
    column('requests', 'integer', 'The requests made.'),
    column('cost', 'number', 'What they cost.'),
    column('currency', 'string', "The cost's currency."),
    column('noiseFloor', 'number', 'The share of URLs that differed when a sample of chunks was asked twice.'),
    VERIFIED,
    column('reach', 'number', "The share of the engine's matching pages that the search found."),
    column('behaviours', 'string', `How the engine was loose: any of ${Object.keys(BEHAVIOURS).join(', ')}.`),
    column(
      'absent',
      'integer',
      'The URLs that it had when last asked, that still match, and that the search did not return.',
    ),
    column('probed', 'integer', 'Those of them that it was asked for.'),
    column('foundByProbes', 'integer', 'Those of them that it then returned.'),
  ],
  rows: searchRows,
};
