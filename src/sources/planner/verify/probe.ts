import { hostOf } from '../../../model/url.js';
import { createMatcher } from '../../../query/match.js';
import { LETTER, UNSPACED } from '../../../query/words.js';
import { fits, understands } from '../../client/spelling.js';
import type { Condition } from '../../engine.js';
import type { PlannerContext } from '../context.js';
import { conditionsOf, type Region } from '../region.js';
import { sketchOf, testFor } from '../sketch.js';

const PHRASE = new RegExp(`[${UNSPACED}]{6,16}|[${LETTER}]{1,30}(?: [${LETTER}]{1,30}){3,7}(?![${LETTER}])`, 'u');
const PAGES = 2;

/** A page's title if that says enough, and otherwise the opening of its longest line. */
function phraseOf(title: string | undefined, text: string): string | undefined {
  const lines = text
    .slice(0, 20_000)
    .split('\n')
    .sort((a, b) => b.length - a.length);
  return (
    [title ?? '', ...lines.slice(0, 20)].map((line) => PHRASE.exec(line.replace(/\s+/g, ' '))?.[0]).find(Boolean) ??
    (title?.trim() || undefined)
  );
}

/** The narrowest query of the topic that should find a page. There is none for a page that no longer matches. */
export function probeFor(
  url: string,
  roots: readonly Region[],
  bySite: boolean,
  { documents, limits }: PlannerContext,
): Region | undefined {
  const text = documents.text(url);
  if (!text) return undefined;
  const sketch = sketchOf(url, text);
  const holds = (condition: Condition): boolean =>
    condition.kind === 'term'
      ? createMatcher({ kind: 'term', value: condition.value }).found(text).length > 0 !== condition.negated
      : testFor(condition)(sketch);
  const clause = roots.find((root) => root.clause.every(holds))?.clause;
  const words = phraseOf(documents.title(url), text)?.split(' ') ?? [];
  const site: Condition = { kind: 'site', value: hostOf(url), negated: false };
  const sites =
    bySite && understands(limits, site) && !clause?.some(({ kind, negated }) => kind === 'site' && !negated)
      ? [site]
      : [];
  for (; clause && words.length > 0; words.pop()) {
    const region = { clause, path: [...sites, { kind: 'term', value: words.join(' '), negated: false } as const] };
    if (fits(limits, conditionsOf(region))) return region;
  }
  return undefined;
}

/** Asks the engine for one page. It is `absent` only if the answer was read to its end. */
export async function probe(
  url: string,
  region: Region,
  purpose: 'probe' | 'test',
  { journal }: PlannerContext,
): Promise<'found' | 'absent' | 'unsettled'> {
  const chunk = journal.open(purpose, region);
  for (let page = 0; page < PAGES; page += 1) {
    const { count, more, digest } = await chunk.ask(page);
    if (chunk.ranks.has(url)) {
      chunk.mark({}, `found ${url}`);
      return 'found';
    }
    if (chunk.plan.partial) break;
    const isShort = more === undefined && count < (journal.step ?? 0) / 2;
    if (count === 0 || more === false || isShort || digest === chunk.plan.pages[page - 1]?.digest) {
      chunk.mark({ verdict: 'whole' }, `did not find ${url}`);
      return 'absent';
    }
  }
  chunk.mark({}, `could not tell of ${url}`);
  return 'unsettled';
}
