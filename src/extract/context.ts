import type { Body, Extraction } from '../model/document.js';
import type { Ocr } from './programs.js';

/** The optional programs that a format may run. */
export interface Tools {
  readonly ocr?: Ocr;
  /** The commands that may start Ghostscript, to be tried in order. */
  readonly ghostscript?: readonly string[];
}

/** How much more a file, with all the files that it contains, may unpack to. */
export interface Budget {
  bytes: number;
  members: number;
}

/** What a format is given besides the body. */
export interface Context extends Tools {
  readonly budget: Budget;
  /** Reads a file within this one. It never rejects. */
  readInner(body: Body): Promise<Extraction>;
}

/** What a format returns. Where it leaves out `type` or `reader`, read.ts fills in the format's usual one. */
export type PartialExtraction = Partial<Extraction> & Pick<Extraction, 'text'>;

/** A file in formats/. */
export interface FormatModule {
  read(body: Body, context: Context): PartialExtraction | Promise<PartialExtraction>;
}
