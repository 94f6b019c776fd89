import { isOpen, isPast, type PastPeriod, type Round } from '../../model/facts.js';
import type { Measurement } from '../../model/measurement.js';
import type { Search, SourceProfile } from '../../model/search.js';
import { urlWithoutKeys } from '../../system/secrets.js';
import { VERSION } from '../../system/version.js';
import { parseStored, withoutNulls, type Connection } from '../connection.js';

export type NewRound = Pick<Round, 'label' | 'date' | 'origin' | 'topic' | 'past'>;

type RoundRow = Omit<Round, 'topic' | 'searches' | 'past'> & { topic: string; past?: string };
type SearchRow = Omit<Search, 'profile' | 'finished' | 'exhaustive' | 'measured' | 'cost'> & {
  measured?: string;
  profile: string;
  finished: number;
  exhaustive?: number;
  amount?: number;
  currency?: string;
};

const ROUNDS = `
  SELECT id, label, date, origin, closed_at AS closedAt, retried_at AS retriedAt, topic, version, past
  FROM rounds WHERE id NOT IN (SELECT round FROM discards) ORDER BY date, id`;

const SEARCHES = `
  SELECT name AS source, profile, finished, exhaustive, measured, problem, requests, cost AS amount, currency,
    noise_floor AS noiseFloor
  FROM searches JOIN sources ON sources.id = source WHERE round = ? ORDER BY source`;

const SAVE_SEARCH = `
  REPLACE INTO searches
    (round, source, profile, finished, exhaustive, measured, problem, requests, cost, currency, noise_floor)
  VALUES
    (:round, :source, :profile, :finished, :exhaustive, :measured, :problem, :requests, :cost, :currency, :noiseFloor)`;

/** Release 1.0.0 stored any key that was written into a source's `url`. It must not reach a report or a bundle. */
const parseWithoutKeys = <T>(json: string): T =>
  parseStored(json, (_name, value: unknown) => (typeof value === 'string' ? urlWithoutKeys(value) : value)) as T;

const isUnfinishedPast = (round: Round): boolean => isPast(round) && isOpen(round);

/** The rounds, their sources, and how each search ended. */
export class RoundStore {
  constructor(private readonly db: Connection) {}

  /** The closed rounds and any open live one, by date and then by when they were stored. */
  all(): Round[] {
    return this.stored().filter((round) => !isUnfinishedPast(round));
  }

  /** They may stay open for months, and no other command needs to know of them. */
  unfinishedPast(): Round[] {
    return this.stored().filter(isUnfinishedPast);
  }

  /** Returns the id of a new, open round. */
  start({ label, date, origin, topic, past }: NewRound): number {
    const sql = 'INSERT INTO rounds (label, date, origin, topic, version, past) VALUES (?, ?, ?, ?, ?, ?)';
    return this.db.insert(sql, label, date, origin, JSON.stringify(topic), VERSION, past && JSON.stringify(past));
  }

  describePast(round: number, past: PastPeriod): void {
    this.db.run('UPDATE rounds SET past = ? WHERE id = ?', JSON.stringify(past), round);
  }

  redate(round: number, date: number, label: string): void {
    this.db.run('UPDATE rounds SET date = ?, label = ? WHERE id = ?', date, label, round);
  }

  close(round: number, at: number): void {
    this.db.run('UPDATE rounds SET closed_at = ? WHERE id = ?', at, round);
  }

  markRetried(round: number, at: number): void {
    this.db.run('UPDATE rounds SET retried_at = ? WHERE id = ?', at, round);
  }

  /** How many commits have changed anything outside an open round. */
  changeCount(): number {
    return this.db.value<number>('SELECT count FROM changes') ?? 0;
  }

  countChange(): void {
    this.db.run('INSERT INTO changes VALUES (1, 1) ON CONFLICT DO UPDATE SET count = count + 1');
  }

  sourceNames(): Map<number, string> {
    return new Map(this.db.eachTuple<[number, string]>('SELECT id, name FROM sources ORDER BY id'));
  }

  /** A source's id. One that was recorded under a former name is renamed, and so keeps its history. */
  sourceId(name: string, formerNames: readonly string[] = []): number {
    const ids = [name, ...formerNames].map((known) => this.db.value('SELECT id FROM sources WHERE name = ?', known));
    const id = ids.find((found) => found !== undefined);
    return this.db.insert('REPLACE INTO sources (id, name) VALUES (?, ?)', id, name);
  }

  searches(round: number): Search[] {
    return this.db
      .rows(SEARCHES, round)
      .map(withoutNulls<SearchRow>)
      .map(({ profile, finished, exhaustive, measured, amount, currency = '', ...rest }) => ({
        ...rest,
        profile: parseWithoutKeys<SourceProfile>(profile),
        ...(rest.problem !== undefined && { problem: urlWithoutKeys(rest.problem) }),
        finished: finished === 1,
        ...(exhaustive !== undefined && { exhaustive: exhaustive === 1 }),
        ...(measured !== undefined && { measured: parseStored(measured) as Measurement }),
        ...(amount !== undefined && { cost: { amount, currency } }),
      }));
  }

  saveSearch(round: number, search: Search): void {
    this.db.run(SAVE_SEARCH, {
      round,
      source: this.sourceId(search.source),
      profile: JSON.stringify(search.profile),
      finished: Number(search.finished),
      exhaustive: search.exhaustive === undefined ? null : Number(search.exhaustive),
      measured: search.measured && JSON.stringify(search.measured),
      problem: search.problem,
      requests: search.requests,
      cost: search.cost?.amount,
      currency: search.cost?.currency,
      noiseFloor: search.noiseFloor,
    });
  }

  private stored(): Round[] {
    return this.db
      .rows(ROUNDS)
      .map(withoutNulls<RoundRow>)
      .map(({ topic, past, ...row }) => ({
        ...row,
        topic: parseWithoutKeys<Round['topic']>(topic),
        searches: this.searches(row.id),
        ...(past !== undefined && { past: parseStored(past) as PastPeriod }),
      }));
  }
}
