import type { Body, Extraction } from '../model/document.js';
import type { Reading } from './reader.js';

/** What a format's reader is given besides the body. */
export interface Context {
  readonly ocr?: string;
  /** Shared by a file and all that it contains. */
  readonly budget: { bytes: number; members: number };
  /** Reads a file within this one. It never rejects. */
  readInner(body: Body): Promise<Extraction>;
}

/** A reading by a built-in format, which may name a reader other than the format's usual one. */
export type Result = Reading & { readonly reader?: string };

export interface FormatModule {
  read(body: Body, context: Context): Result | Promise<Result>;
}
