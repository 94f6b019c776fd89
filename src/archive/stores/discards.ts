import type { Round } from '../../model/facts.js';
import type { Connection } from '../connection.js';

/** A round that counts for nothing. Its evidence, searches and attempts stay where they were. */
export interface DiscardedRound extends Pick<Round, 'id' | 'label' | 'date' | 'topic'> {
  readonly discardedAt: number;
}

const ALL = `
  SELECT id, d.label, date, topic, d.at AS discardedAt FROM discards d JOIN rounds ON id = d.round ORDER BY d.at, id`;

/**
 * Discarding moves a round's observations to a table of their own. So no query that looks back over rounds, for a
 * page's last version or an engine's former results, can meet them by mistake. The round also gives up its label.
 */
export class DiscardStore {
  constructor(private readonly db: Connection) {}

  /** In the order in which they were discarded. */
  all(): DiscardedRound[] {
    const rows = this.db.rows<Omit<DiscardedRound, 'topic'> & { topic: string }>(ALL);
    return rows.map((row) => ({ ...row, topic: JSON.parse(row.topic) as Round['topic'] }));
  }

  discard({ id, label }: Round, at: number): void {
    this.db.run('INSERT INTO discards (round, at, label) VALUES (?, ?, ?)', id, at, label);
    // A label has no line break, so this one cannot clash with any.
    this.db.run('UPDATE rounds SET label = ? WHERE id = ?', `${label}\ndiscarded ${id}`, id);
    this.moveObservations(id, 'observations', 'discarded_observations');
  }

  restore({ id, label }: DiscardedRound): void {
    this.db.run('DELETE FROM discards WHERE round = ?', id);
    this.db.run('UPDATE rounds SET label = ? WHERE id = ?', label, id);
    this.moveObservations(id, 'discarded_observations', 'observations');
  }

  private moveObservations(round: number, from: string, to: string): void {
    this.db.run(`INSERT INTO ${to} SELECT * FROM ${from} WHERE round = ?`, round);
    this.db.run(`DELETE FROM ${from} WHERE round = ?`, round);
  }
}
