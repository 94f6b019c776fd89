/** Takes exact amounts from a stream of bytes. */
export class ByteReader {
  private readonly source: AsyncIterator<Buffer>;
  private buffer: Buffer = Buffer.alloc(0);

  constructor(source: AsyncIterable<Buffer>) {
    this.source = source[Symbol.asyncIterator]();
  }

  /** Passes over the line ends between records. Returns false at the end of the stream. */
  async skipBlank(): Promise<boolean> {
    do {
      const start = this.buffer.findIndex((byte) => byte !== 0x0d && byte !== 0x0a && byte !== 0);
      this.buffer = this.buffer.subarray(start < 0 ? this.buffer.length : start);
    } while (this.buffer.length === 0 && (await this.fill()));
    return this.buffer.length > 0;
  }

  /** The lines up to a blank one. `whole` is false if the stream ends, or `limit` is passed, before it. */
  async paragraph(limit: number): Promise<{ text: string; whole: boolean }> {
    for (let seen = 2048; ; seen *= 2) {
      const blank = /\r?\n\r?\n/.exec(this.buffer.toString('latin1', 0, seen));
      if (blank) {
        const text = this.buffer.toString('utf8', 0, blank.index);
        this.buffer = this.buffer.subarray(blank.index + blank[0].length);
        return { text, whole: true };
      }
      if (seen < this.buffer.length && seen < limit) continue;
      if (this.buffer.length >= limit || !(await this.fill())) {
        return { text: this.buffer.toString('utf8', 0, limit), whole: false };
      }
      seen = Math.min(seen, limit);
    }
  }

  /** Consumes `length` bytes and returns the first `kept` of them, or nothing if the stream ends first. */
  async take(length: number, kept: number): Promise<Buffer | undefined> {
    const parts: Buffer[] = [];
    for (let taken = 0; taken < length;) {
      if (this.buffer.length === 0 && !(await this.fill())) return undefined;
      const part = this.buffer.subarray(0, length - taken);
      if (taken < kept) parts.push(part.subarray(0, kept - taken));
      this.buffer = this.buffer.subarray(part.length);
      taken += part.length;
    }
    return Buffer.concat(parts);
  }

  async close(): Promise<void> {
    await this.source.return?.();
  }

  private async fill(): Promise<boolean> {
    const next = await this.source.next();
    if (next.done) return false;
    this.buffer = this.buffer.length === 0 ? next.value : Buffer.concat([this.buffer, next.value]);
    return true;
  }
}
