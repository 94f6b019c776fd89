import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Round } from '../model/facts.js';
import type { Connection } from './connection.js';
import type { LineReader, State } from './stores/histories.js';

/** A URL's rounds mostly name the same ids, so the last few answers are kept. */
const REMEMBERED_IDS = 64;
const CHARACTERS_HASHED_AT_ONCE = 32_000;

function jsonById(db: Connection, sql: string): (id: number | undefined) => string {
  const memoMethod = (id: number): string => JSON.stringify(db.value(sql, id) ?? null);
  const known = new LRUCache({ max: REMEMBERED_IDS, memoMethod });
  return (id) => (id === undefined ? 'null' : known.memo(id));
}

function lineOfRound({ label, date, searches }: Round): string {
  const finished = new Map(searches.map((search) => [search.source, search.finished]));
  const sources = [...finished.keys()].sort().map((source) => [source, finished.get(source)]);
  return `${JSON.stringify([label, date, sources])}\n`;
}

/** The JSON that stands before an observation's ids, that after them, and both with no id between. */
function piecesOf({ outcome, reason, type, sources, settled = [], survivor }: State): [string, string, string] {
  const before = JSON.stringify([outcome, reason, type, sources.toSorted(), settled.toSorted()]).slice(1, -1);
  const after = survivor ? ',"survivor"]' : ']';
  return [before, after, [before, ',null,null,null', after].join('')];
}

/**
 * The digest of what was recorded in a study's first rounds. No id enters it, so it is the same on any machine and
 * after any later round. docs/archive.md defines it, and published reports quote it: it must never change.
 */
export function digestOfFacts(
  db: Connection,
  rounds: readonly Round[],
  readObservations: (id: number, use: LineReader) => void,
): string {
  const urlOf = jsonById(db, 'SELECT url FROM urls WHERE id = ?');
  const textDigestOf = jsonById(db, 'SELECT digest FROM texts WHERE id = ?');
  const starts = rounds.map((_, t) => `,[${t + 1},`);
  const known = new Map<State, ReturnType<typeof piecesOf>>();
  const observations = rounds.map(() => '');
  const use: LineReader = (t, state, final, canonical, _document, text) => {
    if (t >= rounds.length) return;
    let pieces = known.get(state);
    if (!pieces) known.set(state, (pieces = piecesOf(state)));
    observations[t] =
      (final ?? canonical ?? text) === undefined
        ? starts[t] + pieces[2]
        : `${starts[t]}${pieces[0]},${urlOf(final)},${urlOf(canonical)},${textDigestOf(text)}${pieces[1]}`;
  };

  const hash = createHash('sha256');
  let unhashed = rounds.map(lineOfRound).join('');
  for (const [id, url] of db.eachTuple<[number, string]>('SELECT id, url FROM urls ORDER BY url')) {
    readObservations(id, use);
    let line = '';
    for (const observation of observations) line += observation;
    observations.fill('');
    if (line) unhashed += `[${JSON.stringify(url)}${line}]\n`;
    if (unhashed.length < CHARACTERS_HASHED_AT_ONCE) continue;
    hash.update(unhashed);
    unhashed = '';
  }
  return `sha256:${hash.update(unhashed).digest('hex')}`;
}
