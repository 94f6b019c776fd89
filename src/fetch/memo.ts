import type { Clock } from '../system/clock.js';
import { MINUTE } from '../system/duration.js';
import type { FetchSettings } from '../model/visit.js';
import { Cache } from './cache.js';

/** How long a host's failure stands for its other URLs. It is always over by their second attempt. */
export const failureLifetime = ({ secondAttempt }: FetchSettings): number => Math.min(secondAttempt / 2, MINUTE);

export interface Remembered<Value> {
  readonly value: Value;
  readonly lifetime: number;
  /** Roughly how much memory the value takes. */
  readonly bytes?: number;
}

const ENTRY_BYTES = 500;

/** Remembers answers for a time, within a limit on memory. Those who ask at once share one answer. */
export class Memo<Value> {
  private readonly known: Cache<{ readonly value: Value; readonly until: number }>;
  private readonly pending = new Map<string, Promise<Value>>();
  private readonly clock: Clock;

  constructor(capacityInBytes: number, clock: Clock) {
    this.known = new Cache(capacityInBytes);
    this.clock = clock;
  }

  /** The answer that is known or on its way, if there is one. */
  peek(key: string): Value | Promise<Value> | undefined {
    const known = this.known.get(key);
    return known && known.until > this.clock.now() ? known.value : this.pending.get(key);
  }

  get(key: string, find: () => Promise<Remembered<Value>>): Value | Promise<Value> {
    const known = this.peek(key);
    if (known !== undefined) return known;
    const answer = find()
      .then(({ value, lifetime, bytes = 0 }) => {
        this.known.set(key, { value, until: this.clock.now() + lifetime }, ENTRY_BYTES + key.length + bytes);
        return value;
      })
      .finally(() => this.pending.delete(key));
    this.pending.set(key, answer);
    return answer;
  }
}
