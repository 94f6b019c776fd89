import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { History, Round } from '../model/facts.js';
import type { Connection } from './connection.js';
import { PACKED_HISTORY } from './stores/histories.js';

const HISTORIES_BY_URL = `
  SELECT url, (SELECT ${PACKED_HISTORY} FROM observations o WHERE o.url = u.id) FROM urls u ORDER BY url`;

/**
 * The digest of what was recorded in a study's first rounds. No id enters it, so it is the same on any machine and
 * after any later round. docs/archive.md defines it, and published reports quote it: it must never change.
 */
export function digestOfFacts(db: Connection, rounds: readonly Round[], unpack: (packed: string) => History): string {
  const hash = createHash('sha256');
  const addLine = (values: unknown[]): unknown => hash.update(`${JSON.stringify(values)}\n`);
  const urlOf = (id?: number): unknown => id && db.value('SELECT url FROM urls WHERE id = ?', id);
  const textDigestOf = (id?: number): unknown => id && db.value('SELECT digest FROM texts WHERE id = ?', id);

  for (const { label, date, searches } of rounds) {
    const finished = new Map(searches.map((search) => [search.source, search.finished]));
    addLine([label, date, [...finished.keys()].sort().map((source) => [source, finished.get(source)])]);
  }
  for (const [url, packed] of db.eachTuple<[string, string]>(HISTORIES_BY_URL)) {
    const observations = unpack(packed).flatMap((seen, t) => {
      if (!seen || t >= rounds.length) return [];
      const { outcome, reason, type, sources, settled = [], final, canonical, text } = seen;
      const read = [urlOf(final), urlOf(canonical), textDigestOf(text)];
      if (seen.survivor) read.push('survivor');
      return [[t + 1, outcome, reason, type, sources.toSorted(), settled.toSorted(), ...read]];
    });
    if (observations.length > 0) addLine([url, ...observations]);
  }
  return `sha256:${hash.digest('hex')}`;
}

export interface ThreadDigest {
  readonly digest: string;
  /** Of the archive as the thread saw it. */
  readonly revision: string;
}

/** Has digest-thread.ts open the archive and make the digest. It gives nothing if the thread fails. */
export async function digestInThread(dir: string, roundCount: number): Promise<ThreadDigest | undefined> {
  const worker = new Worker(new URL('digest-thread.js', import.meta.url), { workerData: { dir, roundCount } });
  const [message] = (await once(worker, 'message').catch(() => [])) as [ThreadDigest?];
  return message;
}
