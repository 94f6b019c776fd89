/**
 * Numbers distinct 64-bit hashes 0, 1, 2... in the order met. Two million take 0.3 s, where a Map takes 1.3 s.
 * A hash travels as its two halves, since small integers are the only numbers that are never allocated.
 */
export class HashIndex {
  size = 0;
  /** The low and high half of each hash in turn. */
  halves: Int32Array;
  /** Open addressing. A slot holds a hash's number plus one. */
  private slots: Int32Array;

  constructor(expected = 8) {
    const capacity = 1 << Math.ceil(Math.log2(Math.max(expected, 8)));
    this.halves = new Int32Array(2 * capacity);
    this.slots = new Int32Array(2 * capacity);
  }

  /** The hash's number, or -1. */
  find(low: number, high: number): number {
    return (this.slots[this.slotOf(low, high)] ?? 0) - 1;
  }

  /** The hash's number, which is the former `size` if it is new. */
  add(low: number, high: number): number {
    if (2 * this.size === this.halves.length) this.grow();
    const slot = this.slotOf(low, high);
    const known = this.slots[slot] ?? 0;
    if (known > 0) return known - 1;
    this.halves[2 * this.size] = low;
    this.halves[2 * this.size + 1] = high;
    this.slots[slot] = ++this.size;
    return this.size - 1;
  }

  private slotOf(low: number, high: number): number {
    const { slots, halves } = this;
    const mask = slots.length - 1;
    for (let slot = low & mask; ; slot = (slot + 1) & mask) {
      const held = slots[slot] ?? 0;
      if (held === 0 || (halves[2 * held - 2] === low && halves[2 * held - 1] === high)) return slot;
    }
  }

  private grow(): void {
    const old = this.halves;
    this.halves = new Int32Array(2 * old.length);
    this.halves.set(old);
    this.slots = new Int32Array(2 * old.length);
    for (let i = 0; i < this.size; i++) this.slots[this.slotOf(old[2 * i] ?? 0, old[2 * i + 1] ?? 0)] = i + 1;
  }
}
