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
