import { createMatcher } from '../../../query/match.js';
import { normalForm } from '../../../query/normal-form.js';
import type { Query } from '../../../query/query.js';
import { Halt } from '../../client/halt.js';
import { fits, understands } from '../../client/spelling.js';
import type { Condition, EngineLimits } from '../../engine.js';
import type { PlannerContext } from '../context.js';
import type { Region } from '../region.js';
import { WAIT } from '../sketch-cache.js';

/** The results that are read to see whether an engine obeys the topic's own minus. */
const CHECKED_RESULTS = 20;

/** The query with its ORs multiplied out, since engines disagree on OR and on brackets. */
const rootsOf = (query: Query): Region[] =>
  normalForm(query).map(({ include, exclude }) => ({
    clause: [
      ...include.map(({ kind, value }) => ({ kind, value, negated: false })),
      ...exclude.map(({ kind, value }) => ({ kind, value, negated: true })),
    ],
    path: [],
  }));

const isExcludedWord = ({ kind, negated }: Condition): boolean => kind === 'term' && negated;

const withoutExcludedWords = ({ clause }: Region): Region => ({
  clause: clause.filter((condition) => !isExcludedWord(condition)),
  path: [],
});

/** The clauses of a query, as far as an engine can be asked them. */
export function askableRoots(query: Query | undefined, limits: EngineLimits): Region[] {
  if (!query) throw new Halt('An engine needs a query, and the topic has none.');
  const roots = rootsOf(query).map((root) => (fits(limits, root.clause) ? root : withoutExcludedWords(root)));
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

/** A clause as the first pass has asked it. See `obeyedRoot`. */
export function rootAsAsked(root: Region, { journal }: PlannerContext): Region {
  const wider = withoutExcludedWords(root);
  return !journal.find(root) && journal.find(wider) ? wider : root;
}

/**
 * A clause, or the same without its excluded words if the engine does not exclude them. Some engines drop the minus
 * and keep the word, and so return exactly the pages that are not wanted.
 */
export async function obeyedRoot(root: Region, context: PlannerContext): Promise<Region> {
  const { journal, sketches, limits, documents } = context;
  const wider = withoutExcludedWords(root);
  const unwanted = root.clause.filter((condition) => isExcludedWord(condition) && understands(limits, condition));
  if (unwanted.length === 0 || journal.find(root)) return root;
  if (journal.find(wider)) return wider;

  const test = journal.findOrOpen('test', root);
  await test.page(0);
  const urls = test.urlsOn(0).slice(0, CHECKED_RESULTS);
  await sketches.of(urls, WAIT.long);
  const matcher = createMatcher({ kind: 'or', operands: unwanted.map(({ value }) => ({ kind: 'term', value })) });
  const texts = urls.flatMap((url) => documents.text(url) ?? []);
  const strays = texts.filter((text) => matcher.found(text).length > 0);
  // With the minus dropped, an empty answer may only mean that no page has both words.
  const isObeyed = urls.length > 0 && strays.length <= texts.length / 2;
  test.mark({}, isObeyed ? 'operator obeyed' : 'operator not shown to be obeyed');
  return isObeyed ? root : wider;
}
