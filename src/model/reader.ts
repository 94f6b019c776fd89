import type { Body, DocumentType, Extraction } from './document.js';

/** What a reader found in a body. Without a `shortfall`, `text` is taken to be the whole text. */
export interface Reading extends Omit<Extraction, 'type' | 'reader'> {
  readonly type?: DocumentType;
}

/** A format of your own. It is tried before the built-in ones, and runs in your process, without their limits. */
export interface Reader {
  /** Recorded with every verdict that this reader gives. */
  readonly name: string;
  /** Whether the body is in this format. */
  test(body: Body): boolean;
  read(body: Body): Reading | Promise<Reading>;
}
