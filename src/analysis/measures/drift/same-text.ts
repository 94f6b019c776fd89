import { STATUS, isCovered } from '../../classify/statuses.js';
import type { Study, Tally } from '../../study.js';

/** A set of ids, one bit each. A `Set` for every source and round would take gigabytes on a million pages. */
class IdSet {
  private bits = new Uint8Array(0);

  add(id: number): void {
    const byte = id >>> 3;
    if (byte >= this.bits.length) {
      const larger = new Uint8Array(2 * byte + 1);
      larger.set(this.bits);
      this.bits = larger;
    }
    this.bits[byte] = (this.bits[byte] ?? 0) | (1 << (id & 7));
  }

  has(id: number): boolean {
    return ((this.bits[id >>> 3] ?? 0) & (1 << (id & 7))) !== 0;
  }
}

/**
 * For each source and round, the forgotten pages whose very text the source still returned at another address
 * (Bar-Ilan 2002). There is no count where the round has no texts.
 */
export function forgottenElsewhereTally({ rounds, sources }: Study): Tally<(number | null)[][]> {
  const cells = sources.map(() => rounds.map(() => ({ returned: new IdSet(), forgotten: [] as number[] })));
  const hasTexts = rounds.map(() => false);
  return {
    add({ history, statuses }) {
      for (let t = 0; t < history.length; t += 1) {
        const text = history[t]?.text;
        if (text === undefined) continue;
        hasTexts[t] = true;
        for (let s = 0; s < statuses.length; s += 1) {
          const status = statuses[s]?.[t];
          if (isCovered(status)) cells[s]?.[t]?.returned.add(text);
          else if (status === STATUS.forgotten) cells[s]?.[t]?.forgotten.push(text);
        }
      }
    },
    result: () =>
      cells.map((own) =>
        own.map(({ returned, forgotten }, t) =>
          hasTexts[t] ? forgotten.filter((id) => returned.has(id)).length : null,
        ),
      ),
  };
}
