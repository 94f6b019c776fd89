import type { ArchiveWriter } from '../../archive/writer.js';
import type { ObservationRow } from '../../archive/stores/observations.js';
import { factsIn, type RowFacts, type SavedRow } from './observation-row.js';
import type { SourceNames } from './source-names.js';
import type { TargetRound } from './table-rounds.js';

/** How a row differs from what is already known of its URL in its round. */
export interface Contradiction {
  readonly url: string;
  readonly column: 'outcome' | 'reason' | 'type' | 'finalUrl' | 'sources';
  readonly given: string;
  readonly known: string;
}

const union = (a: readonly number[], b: readonly number[]): number[] => [...new Set([...a, ...b])];

/** Stores rows. Two that agree on one URL and round make one observation, with the sources of both. */
export class RowWriter {
  private readonly sourceIds = new Map<string, number>();
  /** The last row's URL. A table often has one URL's rows together. */
  private last = { url: '', id: 0 };

  constructor(
    private readonly archive: ArchiveWriter,
    private readonly sources: SourceNames,
  ) {
    for (const [id, name] of archive.sourceNames()) this.sourceIds.set(name, id);
  }

  /** Returns the contradiction, if the row could not be stored. */
  write(target: TargetRound, row: SavedRow): Contradiction | undefined {
    // Our own export marks the URLs that were only traced back. As ordinary rows they would hide loss.
    if (row.cells.survivor.toLowerCase() === 'true') return undefined;
    const facts = factsIn(row);
    const { url, outcome, reason, type, finalUrl, page } = facts;
    const { urls } = this.archive;
    if (this.last.url !== url) this.last = { url, id: urls.add(url) };
    const { id } = this.last;
    const redirects = finalUrl !== undefined && finalUrl !== url;
    // An export knew from the texts which URLs are one page, so its redirects join no others.
    const ownPage = redirects && row.cells.roundNumber !== '' ? id : null;
    const given: ObservationRow = {
      outcome,
      reason,
      type,
      sources: this.idsIn(row, row.cells.sources),
      settled: this.idsIn(row, row.cells.settled),
      final: redirects ? urls.add(finalUrl) : null,
      canonical: page === undefined || page === url ? ownPage : urls.add(page),
    };

    // An export has such a row for a URL that matched earlier, even where nothing was stored.
    const saysNothing = !target.isNew && reason === 'not-checked' && given.sources.length === 0;
    if (!target.isSealed && !saysNothing && target.round.recordRow(id, given)) {
      target.added += 1;
      return undefined;
    }
    const known = target.round.storedRow(id);
    if (!known) return saysNothing ? undefined : { url, column: 'outcome', given: outcome, known: 'none' };
    return this.contradiction(facts, given, known) ?? this.merge(target, row, given, known);
  }

  private idsIn(row: SavedRow, cell: string): number[] {
    return cell === '' ? [] : this.sources.in(row, cell).flatMap((name) => this.sourceIds.get(name) ?? []);
  }

  private contradiction(
    { url, finalUrl }: RowFacts,
    given: ObservationRow,
    known: ObservationRow,
  ): Contradiction | undefined {
    for (const column of ['outcome', 'reason', 'type'] as const) {
      const inRow = given[column];
      const stored = known[column];
      if (inRow !== null && stored !== null && inRow !== stored) return { url, column, given: inRow, known: stored };
    }
    if (finalUrl === undefined || known.final === null || known.final === given.final) return undefined;
    return { url, column: 'finalUrl', given: finalUrl, known: this.archive.urls.url(known.final) };
  }

  private merge(
    target: TargetRound,
    row: SavedRow,
    given: ObservationRow,
    known: ObservationRow,
  ): Contradiction | undefined {
    const sources = union(known.sources, given.sources);
    if (target.isSealed) {
      if (sources.length === known.sources.length) return undefined;
      const names = [...this.sourceIds].flatMap(([name, id]) => (known.sources.includes(id) ? name : []));
      return { url: this.last.url, column: 'sources', given: row.cells.sources, known: names.join(' ') || 'none' };
    }
    const merged: ObservationRow = {
      ...known,
      reason: known.reason ?? given.reason,
      type: known.type ?? given.type,
      sources,
      settled: union(known.settled, given.settled),
      final: known.final ?? given.final,
      // An export names a page on all its rows, whichever of them made it one.
      canonical: known.canonical ?? (target.isNew ? given.canonical : null),
    };
    if (JSON.stringify(merged) === JSON.stringify(known)) return undefined;
    target.round.replaceRow(this.last.id, merged);
    if (!target.isNew) target.added += 1;
    return undefined;
  }
}
