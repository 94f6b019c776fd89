/** One visit's part in the memory that all bodies in flight share. */
export interface Allowance {
  /** Counts more bytes as held. If it gives a promise, read no more until that settles. */
  take(bytes: number): Promise<void> | undefined;
  release(): void;
}

/** An ordinary page never waits. */
const FREE_BYTES = 256 * 1024;

/**
 * Hands out allowances that hold about `capacity` bytes between them. Past that, one at a time goes on to its end, so
 * that a body larger than the capacity still arrives and no two wait for each other.
 */
export function shareMemory(capacity: number): () => Allowance {
  let total = 0;
  let overdrawn: Allowance | undefined;
  const waiting = new Map<Allowance, () => void>();

  function wake(): void {
    for (const [allowance, resume] of waiting) {
      if (total > capacity) {
        if (overdrawn) return;
        overdrawn = allowance;
      }
      waiting.delete(allowance);
      resume();
    }
  }

  return () => {
    let held = 0;
    let pause: Promise<void> | undefined;
    const allowance: Allowance = {
      take(bytes) {
        held += bytes;
        total += bytes;
        if (held <= FREE_BYTES || total <= capacity) return undefined;
        overdrawn ??= allowance;
        if (overdrawn === allowance) return undefined;
        if (!waiting.has(allowance)) pause = new Promise((resume) => waiting.set(allowance, resume));
        return pause;
      },
      release() {
        total -= held;
        held = 0;
        waiting.get(allowance)?.();
        waiting.delete(allowance);
        if (overdrawn === allowance) overdrawn = undefined;
        wake();
      },
    };
    return allowance;
  };
}
