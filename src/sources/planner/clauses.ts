import { createMatcher } from '../../query/match.js';
import type { Query } from '../../query/query.js';
import { Halt } from '../client/halt.js';
import { fits, understands } from '../client/spelling.js';
import type { EngineLimits } from '../engine.js';
import type { Desk } from './desk.js';
import { WAIT } from './library.js';
import { keyOf, rootsOf, type Region } from './region.js';

const widened = ({ clause }: Region): Region => ({
  clause: clause.filter(({ kind, negated }) => kind !== 'term' || !negated),
  path: [],
});

/** The clauses of a query, as far as an engine can be asked them. */
export function askableRoots(query: Query | undefined, limits: EngineLimits): Region[] {
  if (!query) throw new Halt('An engine needs a query, and the topic has none.');
  const roots = rootsOf(query).map((root) => (fits(limits, root.clause) ? root : widened(root)));
  for (const { clause } of roots) {
    if (!clause.some((condition) => !condition.negated && understands(limits, condition))) {
      throw new Halt(
        'A part of the query names nothing that this engine can search for. Give each part a word to include.',
      );
    }
    if (!fits(limits, clause)) throw new Halt('The query is longer than this engine allows.');
  }
  return roots;
}

/**
 * A clause, or the same without its excluded words if the engine does not exclude them. Some engines drop the minus
 * and keep the word, and so return exactly the pages that are not wanted.
 */
export async function obeyedRoot(root: Region, { journal, library, limits, context }: Desk): Promise<Region> {
  const unwanted = root.clause.filter((it) => it.kind === 'term' && it.negated && understands(limits, it));
  if (unwanted.length === 0 || journal.find(root)) return root;
  if (journal.find(widened(root))) return widened(root);
  const made = journal.chunks.find(({ purpose, region }) => purpose === 'test' && keyOf(region) === keyOf(root));
  const test = made ?? journal.open('test', root);
  await test.page(0);
  const urls = test.urlsOn(0).slice(0, 20);
  await library.sketches(urls, WAIT.properly);
  const matcher = createMatcher({ kind: 'or', operands: unwanted.map(({ value }) => ({ kind: 'term', value })) });
  const texts = urls.flatMap((url) => context.documents.text(url) ?? []);
  const strays = texts.filter((text) => matcher.found(text).length > 0);
  // With the minus dropped, an empty answer may only mean that no page has both words.
  const obeyed = urls.length > 0 && strays.length <= texts.length / 2;
  test.mark({}, obeyed ? 'operator obeyed' : 'operator not shown to be obeyed');
  return obeyed ? root : widened(root);
}
