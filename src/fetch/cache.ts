/** A map that forgets its least recently used entries once their weights pass `capacity`. */
export class Cache<Value> {
  private readonly entries = new Map<string, { readonly value: Value; readonly weight: number }>();
  private readonly capacity: number;
  private weight = 0;

  constructor(capacity: number) {
    this.capacity = capacity;
  }

  get(key: string): Value | undefined {
    const entry = this.entries.get(key);
    if (!entry) return undefined;
    this.entries.delete(key);
    this.entries.set(key, entry);
    return entry.value;
  }

  set(key: string, value: Value, weight = 1): void {
    this.delete(key);
    for (const oldest of this.entries.keys()) {
      if (this.weight + weight <= this.capacity) break;
      this.delete(oldest);
    }
    this.entries.set(key, { value, weight });
    this.weight += weight;
  }

  delete(key: string): void {
    this.weight -= this.entries.get(key)?.weight ?? 0;
    this.entries.delete(key);
  }
}
