import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Round } from '../model/facts.js';
import type { Connection } from './connection.js';
import type { LineReader, State } from './stores/histories.js';

/** A URL's rounds mostly name the same ids, so the last few answers are kept. */
const REMEMBERED_IDS = 64;

function jsonById(db: Connection, sql: string): (id: number | undefined) => string {
  const memoMethod = (id: number): string => JSON.stringify(db.value(sql, id) ?? null);
  const known = new LRUCache({ max: REMEMBERED_IDS, memoMethod });
  return (id) => (id === undefined ? 'null' : known.memo(id));
}

/**
 * The digest of what was recorded in a study's first rounds. No id enters it, so it is the same on any machine and
 * after any later round. docs/archive.md defines it, and published reports quote it: it must never change.
 */
export class FactsDigest {
  private readonly hash = createHash('sha256');
  private readonly jsonOfStates = new WeakMap<State, string>();
  private readonly urlOf: (id: number | undefined) => string;
  private readonly textDigestOf: (id: number | undefined) => string;
  private observations: string[] = [];

  constructor(
    db: Connection,
    private readonly rounds: readonly Round[],
  ) {
    this.urlOf = jsonById(db, 'SELECT url FROM urls WHERE id = ?');
    this.textDigestOf = jsonById(db, 'SELECT digest FROM texts WHERE id = ?');
    for (const { label, date, searches } of rounds) {
      const finished = new Map(searches.map((search) => [search.source, search.finished]));
      const sources = [...finished.keys()].sort().map((source) => [source, finished.get(source)]);
      this.hash.update(`${JSON.stringify([label, date, sources])}\n`);
    }
  }

  /** Takes an observation of the URL that `endUrl` names next. */
  readonly add: LineReader = (t, state, final, canonical, _document, text) => {
    if (t >= this.rounds.length) return;
    const read = `${this.urlOf(final)},${this.urlOf(canonical)},${this.textDigestOf(text)}`;
    this.observations[t] = `,[${t + 1},${this.jsonOf(state)},${read}${state.survivor ? ',"survivor"]' : ']'}`;
  };

  /** URLs must come in the order of their bytes. */
  endUrl(url: string): void {
    if (this.observations.length > 0) this.hash.update(`[${JSON.stringify(url)}${this.observations.join('')}]\n`);
    this.observations = [];
  }

  result(): string {
    return `sha256:${this.hash.digest('hex')}`;
  }

  private jsonOf(state: State): string {
    const known = this.jsonOfStates.get(state);
    if (known) return known;
    const { outcome, reason, type, sources, settled = [] } = state;
    const json = JSON.stringify([outcome, reason, type, sources.toSorted(), settled.toSorted()]).slice(1, -1);
    this.jsonOfStates.set(state, json);
    return json;
  }
}
