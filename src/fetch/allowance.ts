import type { MemoryMeter } from '../http/decode.js';

/** One visit's part in the memory that all bodies in flight share. */
export interface Allowance extends MemoryMeter {
  release(): void;
}

/** An ordinary page never waits, and is not counted. */
const FREE_BYTES = 192 * 1024;
/** So many bodies may overdraw at once, each up to this size, so that one slow host does not hold up the rest. */
const OVERDRAFTS = 8;
const OVERDRAFT_BYTES = 3 * 1024 * 1024;

interface Account {
  held: number;
  pause?: Promise<void>;
}

const counted = ({ held }: Account): number => Math.max(0, held - FREE_BYTES);

/**
 * Hands out allowances that hold about `capacity` bytes between them. The first to overdraw goes on to its end, so
 * that a body larger than the capacity still arrives and no two wait for each other.
 */
export function shareMemory(capacity: number): () => Allowance {
  let total = 0;
  const overdrawn = new Set<Account>();
  const waiting = new Map<Account, () => void>();

  function mayGoOn(account: Account): boolean {
    if (account.held <= FREE_BYTES || total <= capacity) return true;
    if (overdrawn.size < OVERDRAFTS) overdrawn.add(account);
    const [first] = overdrawn;
    return account === first || (overdrawn.has(account) && account.held <= OVERDRAFT_BYTES);
  }

  return () => {
    const account: Account = { held: 0 };
    function hold(bytes: number): void {
      total -= counted(account);
      account.held = bytes;
      total += counted(account);
    }
    return {
      take(bytes) {
        hold(account.held + bytes);
        if (mayGoOn(account)) return undefined;
        if (!waiting.has(account)) account.pause = new Promise((resume) => waiting.set(account, resume));
        return account.pause;
      },
      release() {
        const mattered = account.held > FREE_BYTES;
        hold(0);
        if (!mattered) return;
        overdrawn.delete(account);
        for (const [other, resume] of waiting) {
          if (!mayGoOn(other)) continue;
          waiting.delete(other);
          resume();
        }
      },
    };
  };
}
