/** Numbers distinct hashes 0, 1, 2... in the order met. A Map is many times slower and larger with such keys. */
export class HashIndex {
  size = 0;
  private hashes: Float64Array;
  /** Open addressing. A slot holds a hash's number plus one. */
  private slots: Int32Array;

  constructor(expected = 8) {
    const capacity = 2 ** Math.ceil(Math.log2(Math.max(expected, 8)));
    this.hashes = new Float64Array(capacity);
    this.slots = new Int32Array(2 * capacity);
  }

  hashAt(index: number): number {
    return this.hashes[index] ?? NaN;
  }

  /** The hash's number, or -1. */
  find(hash: number): number {
    return (this.slots[this.slotOf(hash)] ?? 0) - 1;
  }

  /** The hash's number, which is the former `size` if it is new. */
  add(hash: number): number {
    if (this.size === this.hashes.length) this.grow();
    const slot = this.slotOf(hash);
    const known = this.slots[slot] ?? 0;
    if (known > 0) return known - 1;
    this.hashes[this.size] = hash;
    this.slots[slot] = ++this.size;
    return this.size - 1;
  }

  private slotOf(hash: number): number {
    const { slots, hashes } = this;
    const mask = slots.length - 1;
    let slot = hash & mask;
    for (let held = slots[slot] ?? 0; held > 0 && hashes[held - 1] !== hash; held = slots[slot] ?? 0) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private grow(): void {
    const old = this.hashes;
    this.hashes = new Float64Array(2 * old.length);
    this.hashes.set(old);
    this.slots = new Int32Array(4 * old.length);
    for (let index = 0; index < old.length; index++) this.slots[this.slotOf(old[index] ?? 0)] = index + 1;
  }
}
