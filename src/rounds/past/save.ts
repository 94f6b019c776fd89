import { isLive, type TimeSpan } from '../../model/facts.js';
import { RECENT_DAYS, SavePageNow, requireSaveKey } from '../../sources/web-archives/save-page-now.js';
import type { WebArchive } from '../../sources/web-archives/web-archive.js';
import { DAY } from '../../system/duration.js';
import { InputError } from '../../system/errors.js';
import { withStudy } from '../../workspace/open-study.js';
import { readTopic } from '../../workspace/topic-file.js';
import type { Workspace } from '../../workspace/workspace.js';
import { CaptureIndex } from './capture-index.js';
import { withPastWork, type PastOptions, type PastWork } from './past-work.js';

/** What became of the live pages. */
export interface SaveSummary {
  readonly saved: number;
  /** The archive took them, and had not finished when we stopped asking. */
  readonly pending: number;
  readonly refused: number;
  /** They have a recent capture, or were sent lately. */
  readonly recent: number;
  /** Their addresses are private or hold a key, so they were not sent. */
  readonly withheld: number;
  /** They wait for another day, since the key's limit for today was reached. */
  readonly left: number;
}

/** The addresses at which pages matched in the last live round. */
function livePagesOf({ workspace, topic }: PastWork): Promise<string[]> {
  return withStudy(workspace, topic.name, (open) => {
    const study = open.study();
    const last = study.rounds.findLastIndex(isLive);
    if (last < 0) {
      throw new InputError(`"${topic.name}" has no live round to save.`, `Run "topictrail run ${topic.name}" first.`);
    }
    const urls = new Set<string>();
    for (const page of study.pages()) {
      const url = page.urls.find(({ history }) => history[last]?.outcome === 'match');
      const final = url?.history[last]?.final;
      if (url) urls.add(final === undefined ? url.url : study.facts.url(final));
    }
    return [...urls];
  });
}

/** In whole days, so that the index's answer serves again when the command is resumed. */
function recentSpan(now: number): TimeSpan {
  const tomorrow = (Math.floor(now / DAY) + 1) * DAY;
  return { from: tomorrow - (RECENT_DAYS + 1) * DAY, to: tomorrow - 1 };
}

function waybackIn({ webArchives, topic }: PastWork): WebArchive {
  const wayback = webArchives.find(({ settings }) => settings.type === 'wayback');
  if (wayback) return wayback;
  throw new InputError(
    `Only the Wayback Machine saves pages, and "${topic.name}" does not use it.`,
    'Add { "type": "wayback" } to its "archives".',
  );
}

/** Sends each live page with no recent capture to Save Page Now. A save is public, and cannot be undone. */
export function savePages(workspace: Workspace, name: string, options: PastOptions = {}): Promise<SaveSummary> {
  const { env, clock } = workspace;
  const topic = readTopic(workspace, name);
  const key = requireSaveKey(env);
  return withPastWork(workspace, topic, options, async (work) => {
    const { archive, report } = work;
    const wayback = waybackIn(work);
    const span = recentSpan(clock.now());
    const index = new CaptureIndex(work, span);
    const idOf = (url: string): number => archive.urls.idOf(url) as number;
    const live = await livePagesOf(work);
    const allowed = live.filter((url) => wayback.mayKnow(url));
    const unsent = allowed.filter((url) => (archive.webArchives.sentAt(idOf(url)) ?? 0) < span.from);
    const counts = { saved: 0, pending: 0, refused: 0, recent: allowed.length - unsent.length, left: 0 };

    async function hasRecentCapture(url: string): Promise<boolean> {
      const captures = await index.capturesOf(wayback, url);
      return !('reason' in captures) && captures.some(({ at, status = 200 }) => at >= span.from && status < 300);
    }

    const service = new SavePageNow(wayback.settings, key, work.clientContext);
    try {
      const time = wayback.timeFor('index', unsent.length) + unsent.length * service.timePerPage;
      if (unsent.length > 0) report({ kind: 'estimate', urls: unsent.length, requests: 4 * unsent.length, time });
      let allowance = unsent.length > 0 ? await service.leftToday() : 0;
      for (const [done, url] of unsent.entries()) {
        report({ kind: 'counts', step: 'saves', done, total: unsent.length });
        if (allowance === 0) {
          counts.left = unsent.length - done;
          break;
        }
        if (await hasRecentCapture(url)) {
          counts.recent += 1;
          continue;
        }
        allowance -= 1;
        const result = await service.save(url, (isSent) =>
          archive.commit(() => archive.webArchives.markSent(idOf(url), isSent ? clock.now() : 0)),
        );
        counts[result.state] += 1;
        if (result.state === 'refused') report({ kind: 'warning', message: `${url} was not saved: ${result.why}` });
      }
    } finally {
      service.close();
    }
    return { ...counts, withheld: live.length - allowed.length };
  });
}
