import type { Round } from '../model/facts.js';
import type { Search, SourceProfile } from '../model/search.js';
import { VERSION } from '../system/version.js';
import { withoutNulls, type Database } from './database.js';

type RoundRow = Omit<Round, 'topic' | 'searches'> & { topic: string };
type SearchRow = Omit<Search, 'profile' | 'finished' | 'cost'> & {
  profile: string;
  finished: number;
  amount?: number;
  currency?: string;
};

/** The rounds, their sources, and how each search ended. */
export class Rounds {
  constructor(private readonly db: Database) {}

  /** Open and closed, by date and then by when they were stored. */
  all(): Round[] {
    const rows = this.db.prepare(
      `SELECT id, label, date, origin, closed_at AS closedAt, retried_at AS retriedAt, topic, version
       FROM rounds ORDER BY date, id`,
    );
    return rows
      .all()
      .map(withoutNulls<RoundRow>)
      .map((row) => ({ ...row, topic: JSON.parse(row.topic) as Round['topic'], searches: this.searches(row.id) }));
  }

  searches(round: number): Search[] {
    const rows = this.db.prepare(
      `SELECT name AS source, profile, finished, problem, requests, cost AS amount, currency, noise_floor AS noiseFloor
       FROM searches JOIN sources ON sources.id = source WHERE round = ? ORDER BY source`,
    );
    return rows
      .all(round)
      .map(withoutNulls<SearchRow>)
      .map(({ profile, finished, amount, currency = '', ...rest }) => ({
        ...rest,
        profile: JSON.parse(profile) as SourceProfile,
        finished: finished === 1,
        ...(amount !== undefined && { cost: { amount, currency } }),
      }));
  }

  /** Returns the id of a new, open round. */
  start({ label, date, origin, topic }: Pick<Round, 'label' | 'date' | 'origin' | 'topic'>): number {
    const insert = this.db.prepare('INSERT INTO rounds (label, date, origin, topic, version) VALUES (?, ?, ?, ?, ?)');
    return Number(insert.run(label, date, origin, JSON.stringify(topic), VERSION).lastInsertRowid);
  }

  close(round: number, at: number): void {
    this.db.prepare('UPDATE rounds SET closed_at = ? WHERE id = ?').run(at, round);
  }

  markRetried(round: number, at: number): void {
    this.db.prepare('UPDATE rounds SET retried_at = ? WHERE id = ?').run(at, round);
  }

  sourceNames(): Map<number, string> {
    return new Map(this.db.prepare<[], [number, string]>('SELECT id, name FROM sources ORDER BY id').raw().all());
  }

  /** A source's id. One that was recorded under a former name is renamed, and so keeps its history. */
  source(name: string, formerNames: readonly string[] = []): number {
    const select = this.db.prepare<[string], number>('SELECT id FROM sources WHERE name = ?').pluck();
    const id = [name, ...formerNames].map((known) => select.get(known)).find((found) => found !== undefined);
    const upsert = this.db.prepare('INSERT OR REPLACE INTO sources VALUES (?, ?)');
    return Number(upsert.run(id, name).lastInsertRowid);
  }

  /** Notes that a source was asked in a round, and how its search stands. */
  saveSearch(round: number, { source, profile, finished, problem, requests, cost, noiseFloor }: Search): void {
    const result = [Number(finished), problem, requests, cost?.amount, cost?.currency, noiseFloor];
    this.db
      .prepare('INSERT OR REPLACE INTO searches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)')
      .run(round, this.source(source), JSON.stringify(profile), result);
  }
}
