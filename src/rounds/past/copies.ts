import { lossOf } from '../../analysis/measures/copies.js';
import type { Page } from '../../analysis/classify/pages.js';
import type { Study } from '../../analysis/study.js';
import { captureKeyOf } from '../../model/capture.js';
import { isLive, type Copy, type Round, type TimeSpan } from '../../model/facts.js';
import type { HttpExchange } from '../../model/http.js';
import { DAY } from '../../system/duration.js';
import { withStudy } from '../../workspace/open-study.js';
import { readTopic } from '../../workspace/topic-file.js';
import type { Workspace } from '../../workspace/workspace.js';
import { CaptureIndex } from './capture-index.js';
import { CaptureVisitor, type CaptureChoice } from './capture-visitor.js';
import { withPastWork, type PastOptions, type PastWork } from './past-work.js';

export interface CopiesSummary {
  readonly lost: number;
  /** The lost pages that have a copy, whenever it was found. */
  readonly found: number;
  /** Those for which a web archive failed. The next call asks for them again. */
  readonly failed: number;
}

interface LostPage {
  /** The ids of its URLs. What is found is stored for each, since a view may count them apart. */
  readonly ids: readonly number[];
  /** The addresses at which it matched, the latest first. */
  readonly urls: readonly string[];
  readonly lastMatch: Round;
  /** The round in which it was lost, and when that was seen. */
  readonly lapse: Round;
  readonly lostAt: number;
  readonly known: Copy | undefined;
}

/** Archives add old captures all the time, so a page with no copy is looked for again after this long. */
const LOOK_AGAIN_AFTER = 30 * DAY;

function lostPageOf({ rounds, facts }: Study, page: Page): LostPage | undefined {
  const loss = lossOf(page);
  if (!loss) return undefined;
  const lapse = rounds[loss.lapse] as Round;
  const lapseAttempts = page.urls.flatMap(({ id }) => facts.attempts(id));
  const seenAt = lapseAttempts.find(({ round, decisive, record }) => round === lapse.id && decisive && record)?.at;
  const matching = page.urls.filter(({ history }) => history.some((seen) => seen?.outcome === 'match'));
  const final = page.history[loss.lastMatch]?.final;
  const urls = [...(final === undefined ? [] : [facts.url(final)]), ...matching.map(({ url }) => url)];
  return {
    ids: matching.map(({ id }) => id),
    urls: [...new Map(urls.map((url) => [captureKeyOf(url), url])).values()],
    lastMatch: rounds[loss.lastMatch] as Round,
    lapse,
    lostAt: seenAt ?? lapse.date,
    known: matching.map(({ id }) => facts.copy(id)).find(Boolean),
  };
}

const isSettled = ({ known, lostAt }: LostPage, now: number): boolean =>
  known?.lostAt === lostAt && (known.address !== undefined || now - known.checkedAt < LOOK_AGAIN_AFTER);

/** The newest success first. A redirect is no copy of the page, whatever it leads to. */
const newestFirst: CaptureChoice['order'] = (captures) => captures.filter(({ status = 200 }) => status < 300).reverse();

/**
 * Where to look, in turn. The last captures before a lapse may all be of a parked domain, so those from before the last
 * match get tries of their own. After a past round, the index has already been asked for the time since its start.
 */
function spansFor({ lastMatch, lostAt }: LostPage): TimeSpan[] {
  const { past, date, closedAt } = lastMatch;
  const matchedUntil = Math.min(lostAt, past?.to ?? (isLive(lastMatch) ? (closedAt ?? date) : date));
  const everSince = [lostAt, matchedUntil].map((to) => ({ from: 0, to }));
  return past ? [{ from: past.from, to: lostAt }, { from: past.from, to: matchedUntil }, ...everSince] : everSince;
}

/** The page's last capture that matches. It is `failed` if there is none and an archive could not be asked. */
async function copyOf(
  work: PastWork,
  visitor: CaptureVisitor,
  page: LostPage,
): Promise<HttpExchange | 'failed' | undefined> {
  const { archive, workspace } = work;
  const earlier = page.ids.map((id) => archive.earlierVersions.before(page.lapse, id)).find(Boolean);
  let hasFailed = false;
  for (const span of spansFor(page)) {
    const index = new CaptureIndex(work, span, workspace.clock.now() - LOOK_AGAIN_AFTER);
    for (const url of page.urls) {
      for await (const { verdict, reply, hops } of visitor.visits(
        { url, earlier },
        { index, span, order: newestFirst },
      )) {
        if (reply) archive.keepOutsideRounds(reply);
        if (reply && verdict.outcome === 'match' && hops.length === 0) return reply;
        hasFailed ||= verdict.reason === 'archive-failed';
      }
    }
  }
  return hasFailed ? 'failed' : undefined;
}

/** Looks for the last good capture of each lost page. A capture is good if it matches, judged like any download. */
export function findCopies(workspace: Workspace, name: string, options: PastOptions = {}): Promise<CopiesSummary> {
  return withPastWork(workspace, readTopic(workspace, name), options, async (work) => {
    const { archive, report } = work;
    const lost = await withStudy(workspace, name, (open) => {
      const study = open.study();
      const pages: LostPage[] = [];
      for (const page of study.pages()) {
        const lostPage = lostPageOf(study, page);
        if (lostPage) pages.push(lostPage);
      }
      return pages;
    });
    const settled = lost.filter((page) => isSettled(page, workspace.clock.now()));
    const wanted = lost.filter((page) => !isSettled(page, workspace.clock.now()));
    const [first] = work.webArchives;
    const asked = wanted.filter(({ lastMatch }) => !lastMatch.past).length;
    const time = first.timeFor('index', asked) + first.timeFor('replay', asked);
    if (wanted.length > 0) report({ kind: 'estimate', urls: wanted.length, requests: 2 * asked, time });

    let found = settled.filter(({ known }) => known?.address !== undefined).length;
    let failed = 0;
    const visitor = new CaptureVisitor(work);
    try {
      for (const [done, page] of wanted.entries()) {
        report({ kind: 'counts', step: 'copies', done, total: wanted.length });
        const reply = await copyOf(work, visitor, page);
        if (reply === 'failed') {
          failed += 1;
          archive.commit();
          continue;
        }
        const checkedAt = workspace.clock.now();
        const copy: Copy = { lostAt: page.lostAt, checkedAt, at: reply?.at, address: reply?.capture?.address };
        archive.commit(() => page.ids.forEach((id) => archive.webArchives.saveCopy(id, copy)));
        if (reply) found += 1;
      }
    } finally {
      await visitor.close();
    }
    return { lost: lost.length, found, failed };
  });
}
