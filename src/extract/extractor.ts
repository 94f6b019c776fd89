import type { Body, Extraction } from '../model/document.js';
import { errorMessage } from '../model/errors.js';
import { detect } from './detect.js';
import { read as readHtml } from './formats/html.js';
import { read as readText } from './formats/text.js';
import type { Reader } from './reader.js';

export interface ExtractorOptions {
  /** Read scans and images with Tesseract, in these languages: `eng`, or `eng+deu`. */
  readonly ocr?: string;
  /** Formats of your own, tried in order before the built-in ones. */
  readonly readers?: readonly Reader[];
}

export interface Extractor {
  /** Never rejects: what could not be read has a `shortfall`. */
  extract(body: Body): Promise<Extraction>;
  close(): Promise<void>;
}

export function createExtractor({ readers = [] }: ExtractorOptions = {}): Extractor {
  return {
    async extract(body) {
      try {
        const own = readers.find((reader) => reader.test(body));
        if (own) return { type: 'other', ...(await own.read(body)), reader: own.name };
        const format = detect(body);
        if (format === 'html') return { ...readHtml(body), type: 'html', reader: 'html' };
        if (format === 'text') return { ...readText(body), type: 'text', reader: 'text' };
        return { type: 'other', reader: 'none', text: '', shortfall: 'unsupported-type' };
      } catch (error) {
        return { type: 'other', reader: 'none', text: '', shortfall: 'damaged', shortfallDetail: errorMessage(error) };
      }
    },
    async close() {},
  };
}
