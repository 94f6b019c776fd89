export interface Random {
  /** At least 0 and under 1. */
  next(): number;
  below(limit: number): number;
  chance(probability: number): boolean;
  /** Favours the first items, as language favours its common words and the Web its big sites. */
  favouring<T>(items: readonly T[]): T;
}

/** Park and Miller's generator, so that a simulation is the same on every machine. */
export function seeded(seed: number): Random {
  const MODULUS = 2 ** 31 - 1;
  let state = (seed * 7919 + 104_729) % MODULUS;
  const next = (): number => ((state = (state * 48_271) % MODULUS) - 1) / (MODULUS - 1);
  return {
    next,
    below: (limit) => Math.floor(next() * limit),
    chance: (probability) => next() < probability,
    favouring: <T>(items: readonly T[]) => items[Math.floor(next() ** 2 * items.length)] as T,
  };
}
