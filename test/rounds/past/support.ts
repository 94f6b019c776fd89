import { backfill, type BackfillOptions } from '../../../src/rounds/past/backfill.js';
import type { PastProgress } from '../../../src/rounds/past/past-work.js';
import type { View } from '../../../src/analysis/study.js';
import { withStudy } from '../../../src/workspace/open-study.js';
import { rowsOf } from '../../support/archive.js';
import { page } from '../../support/server.js';
import { watching } from '../../support/site.js';
import { instantClock } from '../../support/web-archive.js';

const FILLER = 'The society keeps notes on the hives, the forage and the weather of each season. '.repeat(4);

/** A page that is long enough to be a document, and that differs from every other with other words. */
export const note = (words: string) => page('Field notes', `${FILLER} This one is about ${words}. ${FILLER}`);

/** The topic `t`, which looks for `bees` at these URLs, with a clock that never waits. */
export function pastStudy(urls: string[], archives: { setting: object }[], topic = {}, env = {}) {
  const clock = instantClock();
  const space = watching(urls, { archives: archives.map(({ setting }) => setting), ...topic }, { clock, env });
  const progress: PastProgress[] = [];
  const rows = (table: string, view: View = {}) =>
    withStudy(space.workspace, 't', (open) => rowsOf(open.study(view), table)) as Promise<any[]>;
  return {
    ...space,
    clock,
    progress,
    rows,
    warnings: () => progress.flatMap((each) => (each.kind === 'warning' ? each.message : [])),
    backfill: (from: string, to: string, options: Partial<BackfillOptions> = {}) =>
      backfill(space.workspace, 't', { from, to, onProgress: (each) => progress.push(each), ...options }),
    /** Each URL's reason, or else its outcome, in every round. */
    async verdicts() {
      const verdicts: Record<string, string[]> = {};
      for (const { url, outcome, reason } of await rows('observations')) (verdicts[url] ??= []).push(reason ?? outcome);
      return verdicts;
    },
  };
}
