import type { Body, Extraction } from '../model/document.js';
import { errorMessage } from '../system/errors.js';
import { detect } from './detect.js';
import { createPool } from './isolation/pool.js';
import type { Job } from './isolation/worker.js';
import { LIMITS, cpuSecondsFor } from './limits.js';
import { TEXTUAL, readBody, unread } from './read.js';
import type { Reader } from './reader.js';
import { lack, lackFrom } from './shortfall.js';

export interface ExtractorOptions {
  /** Read scans and images with Tesseract, in these languages: `eng`, or `eng+deu`. */
  readonly ocr?: string;
  /** Formats of your own, tried in order before the built-in ones. */
  readonly readers?: readonly Reader[];
}

export interface Extractor {
  /** Never rejects: what could not be read has a `shortfall`. */
  extract(body: Body): Promise<Extraction>;
  /** Stops the reading processes. A file that is still being read comes back unread. */
  close(): Promise<void>;
}

// The path holds from src/ as well as from dist/.
const WORKER = new URL('../../dist/extract/isolation/worker.js', import.meta.url);

async function readWith(reader: Reader, body: Body): Promise<Extraction | undefined> {
  try {
    if (!reader.test(body)) return undefined;
    const reading = await reader.read(body);
    if (typeof reading.text !== 'string') throw new Error(`the reader "${reader.name}" gave no text`);
    return { ...reading, type: reading.type ?? 'other', reader: reader.name };
  } catch (error) {
    return { type: 'other', reader: reader.name, text: '', ...lackFrom(error) };
  }
}

export function createExtractor({ ocr, readers = [] }: ExtractorOptions = {}): Extractor {
  const pool = createPool<Job, Extraction>(WORKER);
  return {
    async extract(body) {
      for (const reader of readers) {
        const extraction = await readWith(reader, body);
        if (extraction) return extraction;
      }
      const { bytes, contentType, name } = body;
      const format = detect(body);
      try {
        if (TEXTUAL.includes(format) && bytes.length <= LIMITS.inProcessBytes) return await readBody(body, format);
        const allowance = { cpuSeconds: cpuSecondsFor(bytes.length), memoryBytes: LIMITS.memoryBytes };
        return await pool.run({ body: { bytes, contentType, name }, format, ocr }, allowance);
      } catch (error) {
        return unread(body, format, lack('reader-limit', errorMessage(error)));
      }
    },
    close: () => pool.close(),
  };
}
