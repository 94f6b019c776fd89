import { createMatcher } from '../query/match.js';
import { parseQuery } from '../query/parse.js';
import type { Random } from './random.js';
import { contentOf, isLive, type SimulatedPage } from './web.js';

export const CAP = 100;
const PAGE_SIZE = 20;

/** The yearly chances that an engine takes in a page which it lacks, and drops one which it has. */
export interface Habits {
  readonly finds: number;
  readonly forgets: number;
}

interface Entry {
  readonly url: string;
  readonly title: string;
  readonly text: string;
  readonly rank: number;
}

/** An engine with a lagging index and a cap on results, which speaks SearXNG's protocol. */
export class SimulatedEngine {
  private readonly index = new Map<SimulatedPage, Entry>();

  constructor(private readonly random: Random) {}

  recrawl(pages: readonly SimulatedPage[], { finds, forgets }: Habits): void {
    const { index, random } = this;
    for (const page of pages) {
      const isKnown = index.has(page);
      // A dead page lingers until the engine happens to look again.
      if (isKnown && random.chance(isLive(page) ? forgets : 0.6)) index.delete(page);
      else if (isLive(page) && (isKnown || random.chance(finds))) {
        const { title, sentences } = contentOf(page);
        index.set(page, { url: page.url, title, text: sentences.join(' '), rank: page.rank + random.next() / 4 });
      }
    }
  }

  answer({ pathname, searchParams }: URL): object {
    if (pathname === '/config') return { engines: [{ name: 'web', enabled: true, paging: true }] };
    const query = searchParams.get('q') ?? '';
    const first = (Number(searchParams.get('pageno') ?? 1) - 1) * PAGE_SIZE;
    const matcher = createMatcher(parseQuery(query));
    const results = [...this.index.values()]
      .filter(({ url, title, text }) =>
        matcher.test({ text: `${title}\n${text}`, whole: true, type: 'html', urls: [url] }),
      )
      .sort((a, b) => a.rank - b.rank)
      .slice(first, Math.min(first + PAGE_SIZE, CAP))
      .map(({ url, title, text }) => ({ url, title, content: text.slice(0, 200), engine: 'web', engines: ['web'] }));
    return { query, results, unresponsive_engines: [] };
  }
}
