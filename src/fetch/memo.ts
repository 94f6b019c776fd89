import { LRUCache } from 'lru-cache';
import type { Clock } from '../system/clock.js';

export interface Remembered<Value> {
  readonly value: Value;
  /** In milliseconds. With 0, only those who are already waiting get the value. */
  readonly lifetime: number;
  /** Roughly how much memory the value takes. */
  readonly bytes?: number;
}

const ENTRY_BYTES = 500;

/** An LRU cache of answers that each choose their own lifetime. Those who ask at once share one answer. */
export class Memo<Value> {
  private readonly answers: LRUCache<string, Promise<Value>>;

  constructor(capacityInBytes: number, clock: Clock) {
    this.answers = new LRUCache({ maxSize: capacityInBytes, perf: clock, ttlResolution: 0 });
  }

  /** The answer that is known or on its way, if there is one. */
  peek(key: string): Promise<Value> | undefined {
    return this.answers.get(key);
  }

  forget(key: string): void {
    this.answers.delete(key);
  }

  /** A rejection is never remembered. */
  get(key: string, find: () => Promise<Remembered<Value>>): Promise<Value> {
    const known = this.answers.get(key);
    if (known) return known;
    const size = ENTRY_BYTES + key.length;
    const answer = find()
      .finally(() => this.answers.delete(key))
      .then(({ value, lifetime, bytes = 0 }) => {
        if (lifetime > 0) this.answers.set(key, Promise.resolve(value), { ttl: lifetime, size: size + bytes });
        return value;
      });
    this.answers.set(key, answer, { size });
    return answer;
  }
}
