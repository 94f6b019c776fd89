import { createHash } from 'node:crypto';
import type { History, Round } from '../model/facts.js';
import type { Database } from './database.js';
import { PACKED_HISTORY } from './histories.js';

/**
 * The digest of what was recorded in a study's first rounds. No id enters it, so it is the same on any machine and
 * after any later round. docs/archive.md defines it, and published reports quote it: it must never change.
 */
export function digestOfFacts(db: Database, rounds: readonly Round[], unpack: (packed: string) => History): string {
  const hash = createHash('sha256');
  const line = (values: unknown[]): unknown => hash.update(`${JSON.stringify(values)}\n`);
  for (const { label, date, searches } of rounds) {
    const finished = new Map(searches.map((search) => [search.source, search.finished]));
    line([label, date, [...finished.keys()].sort().map((source) => [source, finished.get(source)])]);
  }

  const urlOf = db.prepare<[number], string>('SELECT url FROM urls WHERE id = ?').pluck();
  const textOf = db.prepare<[number], string>('SELECT digest FROM texts WHERE id = ?').pluck();
  const select = `SELECT url, (SELECT ${PACKED_HISTORY} FROM observations o WHERE o.url = u.id) FROM urls u ORDER BY url`;
  for (const [url, packed] of db.prepare<[], [string, string]>(select).raw().iterate()) {
    const observations = unpack(packed).flatMap((seen, t) => {
      if (!seen || t >= rounds.length) return [];
      const { outcome, reason, type, sources, settled = [], final, canonical, text } = seen;
      const read = [final && urlOf.get(final), canonical && urlOf.get(canonical), text && textOf.get(text)];
      return [[t + 1, outcome, reason, type, sources.toSorted(), settled.toSorted(), ...read]];
    });
    if (observations.length > 0) line([url, ...observations]);
  }
  return `sha256:${hash.digest('hex')}`;
}
