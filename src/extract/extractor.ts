// Turns the bytes of a document into its text. `createExtractor` is the way in.
//
// detect.ts tells the format from the first bytes, and read.ts loads that format's file from formats/. HTML, XML and
// plain text are read in this process. The rest is read in child processes (isolation/), which are ended if a file
// takes too much time or memory. containers/, html/, office/, pdf/ and postscript/ hold what the formats share.
//
// Reading never fails. If some of the text may be missing, the extraction has a `shortfall`, and the document can then
// prove that a word is there, but never that it is not.
import type { Body, Extraction } from '../model/document.js';
import { errorMessage } from '../system/errors.js';
import type { Environment } from '../system/secrets.js';
import type { Tools } from './context.js';
import { detect } from './detect.js';
import { createPool } from './isolation/pool.js';
import type { ExtractionJob } from './isolation/worker.js';
import { LIMITS, cpuSecondsFor } from './limits.js';
import { commandsFor } from './programs.js';
import { TEXTUAL, readBody, unread } from './read.js';
import type { Reader } from '../model/reader.js';
import { shortfallOf, shortfallFrom } from './shortfall.js';

export interface ExtractorOptions {
  /** Read scans and images with Tesseract, in these languages: `eng`, or `eng+deu`. */
  readonly ocr?: string;
  /** Formats of your own, tried in order before the built-in ones. */
  readonly readers?: readonly Reader[];
  /** It may say where Ghostscript and Tesseract are. */
  readonly env: Environment;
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
    return { type: 'other', reader: reader.name, text: '', ...shortfallFrom(error) };
  }
}

function toolsFor(languages: string | undefined, env: Environment): Tools {
  const [command] = commandsFor('tesseract', env);
  return {
    ghostscript: commandsFor('ghostscript', env),
    ocr: command && languages ? { command, languages } : undefined,
  };
}

export function createExtractor({ ocr, readers = [], env }: ExtractorOptions): Extractor {
  const tools = toolsFor(ocr, env);
  const pool = createPool<ExtractionJob, Extraction>(WORKER);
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
        return await pool.run({ body: { bytes, contentType, name }, format, tools }, allowance);
      } catch (error) {
        return unread(body, format, shortfallOf('reader-limit', errorMessage(error)));
      }
    },
    close: () => pool.close(),
  };
}
