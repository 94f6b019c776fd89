import { isOnSite } from '../model/url.js';
import { normalForm } from '../query/normal-form.js';
import { parseQuery } from '../query/parse.js';
import type { Atom } from '../query/query.js';
import { wordsOf } from '../query/words.js';
import type { Random } from './random.js';
import { contentOf, isLive, type SimulatedPage } from './web.js';

export const CAP = 100;
const PAGE_SIZE = 20;
/** The yearly chance that an engine drops a page which is gone or off the topic. */
const NOTICES_A_DEAD_PAGE = 0.6;

/** The yearly chances that an engine takes in a page which it lacks, and drops one which it has. */
export interface Chances {
  readonly finds: number;
  readonly forgets: number;
}

interface Entry {
  readonly url: string;
  readonly title: string;
  readonly content: string;
  /** Its words, each with a space on both sides. */
  readonly words: string;
  readonly rank: number;
}

const spaced = (text: string): string => ` ${wordsOf(text).join(' ')} `;

function testFor({ kind, value }: Atom): (entry: Entry) => boolean {
  if (kind === 'site') return ({ url }) => isOnSite(url, value);
  if (kind === 'filetype') return ({ url }) => url.endsWith(`.${value}`);
  const phrase = spaced(value);
  return ({ words }) => words.includes(phrase);
}

/** An engine with a lagging index and a cap on results, which speaks SearXNG's protocol. */
export class SimulatedEngine {
  private readonly index = new Map<SimulatedPage, Entry>();

  constructor(private readonly random: Random) {}

  recrawl(pages: readonly SimulatedPage[], { finds, forgets }: Chances): void {
    const { index, random } = this;
    for (const page of pages) {
      const isKnown = index.has(page);
      if (isKnown && random.chance(isLive(page) ? forgets : NOTICES_A_DEAD_PAGE)) index.delete(page);
      else if (isLive(page) && (isKnown || random.chance(finds))) {
        const { title, sentences, menu = [] } = contentOf(page);
        const words = spaced([title, ...menu, ...sentences].join(' '));
        const rank = page.rank + random.next() / 4;
        index.set(page, { url: page.url, title, content: sentences.slice(1, 4).join(' '), words, rank });
      }
    }
  }

  answer({ pathname, searchParams }: URL): object {
    if (pathname === '/config') return { engines: [{ name: 'web', enabled: true, paging: true }] };
    const query = searchParams.get('q') ?? '';
    const first = (Number(searchParams.get('pageno') ?? 1) - 1) * PAGE_SIZE;
    const clauses = normalForm(parseQuery(query)).map(
      ({ include, exclude }) => [include.map(testFor), exclude.map(testFor)] as const,
    );
    const results = [...this.index.values()]
      .filter((entry) =>
        clauses.some(([all, none]) => all.every((has) => has(entry)) && !none.some((has) => has(entry))),
      )
      .sort((a, b) => a.rank - b.rank)
      .slice(first, Math.min(first + PAGE_SIZE, CAP))
      .map(({ url, title, content }) => ({ url, title, content, engine: 'web', engines: ['web'] }));
    return { query, results, unresponsive_engines: [] };
  }
}
