import { join } from 'node:path';
import { load } from 'cheerio';
import { onTestFinished } from 'vitest';
import type { View } from '../../src/analysis/study.js';
import { startExplorer } from '../../src/explorer/explorer.js';
import { withStudy } from '../../src/workspace/open-study.js';
import { reportStudy } from '../../src/report/report-study.js';
import { workspaceAt } from '../../src/workspace/workspace.js';
import { writeRounds, type RoundSketch } from './archive.js';
import { cli } from './cli.js';
import { drawn, times } from './rounds.js';

export const MARKUP = '<img src=x onerror=alert(1)>"\'&</title></svg>';

/** A workspace whose topic `t` has these rounds. */
export function spaceWith(rounds: RoundSketch[], topic: { query?: string; description?: string } = {}) {
  const space = cli();
  space.topic('t', { ...topic, sources: [] });
  const add = (more: RoundSketch[]) => writeRounds(join(space.dir, 'archive', 't'), more, { query: topic.query });
  if (rounds.length > 0) add(rounds);
  const workspace = workspaceAt(space.dir);
  return {
    ...space,
    add,
    workspace,
    report: (view?: View) => withStudy(workspace, 't', (open) => reportStudy(open, view)),
  };
}

export async function explore(space: ReturnType<typeof spaceWith>, view?: View) {
  const explorer = await startExplorer(space.workspace, { port: 0, view });
  onTestFinished(() => explorer.close());
  const get = (path: string, init?: RequestInit) => fetch(new URL(path, explorer.url), init);
  const page = async (path: string) => load(await (await get(path)).text());
  /** The URLs that these filters select. */
  async function listed(filters: Record<string, string>) {
    const csv = await (await get(`/topics/t/pages.csv?${new URLSearchParams(filters).toString()}`)).text();
    return csv
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.split(',')[0]);
  }
  return { ...explorer, get, page, listed };
}

/** Four rounds with every class in them. Engine `b` is cut short once, `c` joins late, and `l` is a list. */
export function everyClass(): RoundSketch[] {
  const rounds = drawn('abl abl aBcl abcl', {
    ...times(12, 'steady', 'ab ab abc abc'),
    ...times(3, 'forgotten', 'ab b b bc'),
    ...times(2, 'recovered', 'ab b a ab'),
    ...times(4, 'missed', 'b ab a a'),
    ...times(5, 'dead', 'a a- - -'),
    ...times(2, 'rewritten', 'b b b~ ~'),
    ...times(3, 'back', 'a - a a'),
    ...times(2, 'walled', 'a a ? a?'),
    ...times(6, 'late', '_ _ c c'),
    ...times(2, 'revisited', 'a . . .'),
    'http://watched.org/': 'l l l l',
    'http://papers.org/a.pdf': '_ a a a',
    'http://never.org/': 'a~ _ b? _',
  });
  for (const round of rounds) {
    round.profiles = { l: { kind: 'list' } };
    Object.assign(round.urls['http://papers.org/a.pdf'] ?? {}, { type: 'pdf' });
  }
  return rounds;
}

export const TREES = ['alder', 'birch', 'cedar', 'elm', 'fir', 'hazel', 'larch', 'maple', 'oak', 'pine'];

/** Five years of monthly rounds, in which pages come and go and every engine returns its own share of them. */
export function longStudy(sources = TREES.slice(0, 8), pages = 60): RoundSketch[] {
  return Array.from({ length: 60 }, (_, t) => {
    const label = new Date(Date.UTC(2020, t)).toISOString().slice(0, 7);
    const known = Array.from({ length: pages }, (_, n) => n).filter((n) => n % 2 === 0 || n <= t);
    const urls = known.map((n) => {
      const outcome = t > 20 + n ? 'inaccessible' : 'match';
      const returnedBy = sources.filter((_, s) => (n * 7 + s * 3 + Math.floor((t + n) / 9)) % 5 < 3);
      return [`http://site${n}.example/`, { outcome, sources: returnedBy }];
    });
    return { label, searches: Object.fromEntries(sources.map((name) => [name, true])), urls: Object.fromEntries(urls) };
  });
}

export const HEBREW_TITLE = `ראשית ${'גידול דבורים בארץ ישראל '.repeat(8)}סוף`;

/** Two rounds of pages in Hebrew and Russian. */
export function otherScripts(): RoundSketch[] {
  const texts = [
    'Bees are kept in hives.\nהדבורים ישנות בכוורת (2020).\nThis line will be translated.',
    'Bees are kept in boxes.\nהדבורים עפות בכוורת (2021).\nהשורה הזאת תורגמה.',
  ];
  return texts.map((text, t) => ({
    label: `${2020 + t}`,
    urls: {
      'http://hebrew.example/': { title: `\u202b${HEBREW_TITLE}\u202c`, text },
      [new URL('https://пчеловодство.рф/статьи/мёд').href]: { text: 'bees' },
      [new URL('https://пчеловодство.рф/статьи/воск').href]: { text: 'bees' },
    },
  }));
}
