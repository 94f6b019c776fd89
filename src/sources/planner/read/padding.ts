import type { PlannerContext } from '../context.js';
import { testFor } from '../sketch.js';
import type { Chunk } from './chunk.js';

/** A page ends in padding if its last so many results do not match. Any engine has a few that are out of date. */
export const PADDING_RUN = 10;
/** The share of them that must have been read. */
const LEAST_READ = 0.8;

/** Whether a list can be padded. One with an exact count is not, and one with no cap must be read to its end anyway. */
export const mayBePadded = ({ plan }: Chunk, { health }: PlannerContext): boolean =>
  plan.counted === undefined && health.cap < Infinity;

/** Whether the engine has run out of true results on this page, and has filled it up with near misses. */
export function endsInPadding(chunk: Chunk, page: number, context: PlannerContext): boolean {
  const { documents, sketches } = context;
  const urls = chunk.urlsOn(page);
  if (!mayBePadded(chunk, context) || urls.length < PADDING_RUN) return false;

  const splits = chunk.region.path.filter(({ kind }) => kind !== 'since').map(testFor);
  const isOffTopic = (url: string): boolean => documents.outcome(url) === 'no-match';
  function isInOtherRegion(url: string): boolean {
    const sketch = sketches.ofText(url);
    return sketch !== undefined && !splits.every((test) => test(sketch));
  }
  function areAll(results: readonly string[], isStray: (url: string) => boolean): boolean {
    const read = results.filter((url) => isOffTopic(url) || documents.outcome(url) === 'match');
    return read.length >= LEAST_READ * results.length && read.every(isStray);
  }
  // The engine's copies often differ from ours in a split word, so it takes a whole page to show that it dropped one.
  return areAll(urls.slice(-PADDING_RUN), isOffTopic) || areAll(urls, (url) => isOffTopic(url) || isInOtherRegion(url));
}
