import { mkdirSync } from 'node:fs';
import type { Clock } from '../system/clock.js';
import { Attempts } from './attempts.js';
import { createDatabase, hasDatabase, openDatabase, warcFolder, type Database } from './database.js';
import { Documents } from './documents.js';
import { Evidence } from './evidence.js';
import { lock } from './lock.js';
import { Observations } from './observations.js';
import { Replay } from './replay.js';
import { Rounds } from './rounds.js';
import { Urls } from './urls.js';
import { WarcWriter } from './warc-writer.js';

/**
 * A topic's archive, open for its one writer. Changes are made inside `write` and pile up until `commit`, so that many
 * visits share one sync. Whatever is not committed, WARC records included, is dropped on `close` or after a crash.
 */
export class ArchiveWriter {
  readonly urls: Urls;
  readonly rounds: Rounds;
  readonly observations: Observations;
  readonly documents: Documents;
  readonly evidence: Evidence;
  readonly attempts: Attempts;
  /** It also reads what is not yet committed. */
  readonly replay: Replay;
  private readonly warc: WarcWriter;
  private failure: { readonly error: unknown } | undefined;

  /** Makes the archive if there is none. Throws `BusyError` if it has another writer. */
  static open(dir: string, clock: Clock): ArchiveWriter {
    mkdirSync(dir, { recursive: true });
    const unlock = lock(dir);
    try {
      if (!hasDatabase(dir)) createDatabase(dir);
      return new ArchiveWriter(dir, openDatabase(dir), clock, unlock);
    } catch (error) {
      unlock();
      throw error;
    }
  }

  private constructor(
    readonly dir: string,
    readonly db: Database,
    clock: Clock,
    private readonly unlock: () => void,
  ) {
    this.warc = new WarcWriter(warcFolder(dir), db, clock);
    this.warc.dropUncommitted();
    this.urls = new Urls(db);
    this.rounds = new Rounds(db);
    this.observations = new Observations(db);
    this.documents = new Documents(db);
    this.evidence = new Evidence(db, this.warc, this.urls);
    this.attempts = new Attempts(db, this.urls, this.documents, this.evidence);
    this.replay = new Replay(db, dir, (name) => this.warc.pathOf(name));
  }

  /** After one change fails, every later one fails too: half of it may be in the transaction. */
  write<T>(change: () => T): T {
    if (this.failure) throw this.failure.error;
    try {
      if (!this.db.inTransaction) this.db.exec('BEGIN IMMEDIATE');
      return change();
    } catch (error) {
      this.failure ??= { error };
      throw error;
    }
  }

  /** Makes a last change, if given, and then makes all changes durable: the evidence first. */
  commit<T = void>(change?: () => T): T {
    return this.write(() => {
      const result = change?.();
      this.warc.sync();
      this.db.exec('COMMIT');
      return result as T;
    });
  }

  close(): void {
    this.failure ??= { error: new Error('The archive is closed.') };
    try {
      if (this.db.inTransaction) this.db.exec('ROLLBACK');
      this.warc.dropUncommitted();
    } finally {
      this.db.close();
      this.unlock();
    }
  }
}
