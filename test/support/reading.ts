import { afterAll } from 'vitest';
import { createExtractor, type ExtractorOptions } from '../../src/extract/extractor.js';
import type { Body } from '../../src/model/document.js';
import { createMatcher } from '../../src/query/match.js';

/** A function that reads a body with one extractor, which closes after the file's tests. */
export function reading(options?: Partial<ExtractorOptions>) {
  const extractor = createExtractor({ env: process.env, ...options });
  afterAll(() => extractor.close());
  return (content: string | Uint8Array, hints: Omit<Body, 'bytes'> = {}) =>
    extractor.extract({ bytes: typeof content === 'string' ? Buffer.from(content) : content, ...hints });
}

/** The words and phrases that a query would not find in a document. */
export const missing = ({ text }: { text: string }, phrases: string[]) =>
  phrases.filter((value) => createMatcher({ kind: 'term', value }).found(text).length === 0);
