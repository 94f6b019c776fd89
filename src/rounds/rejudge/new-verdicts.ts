import { UnreadableRecordError, type RecordReader } from '../../archive/evidence/record-reader.js';
import { canonicalOf } from '../../archive/stores/documents.js';
import type { EarlierVersions } from '../../archive/stores/earlier-versions.js';
import type { JudgedReply } from '../../archive/stores/rejudgings.js';
import { usedProgram } from '../../model/document.js';
import { isLive, isPast, type Round } from '../../model/facts.js';
import { isRead, isUnanswered, type Reason, type Verdict } from '../../model/outcome.js';
import type { Visit, VisitSettings } from '../../model/visit.js';
import { matcherFor } from '../../query/match.js';
import { digestOf } from '../../system/digest.js';
import { judge } from '../../visit/judge.js';
import type { Workspace } from '../../workspace/workspace.js';
import { createStoredReplayer, type ReplayedVisit } from '../replaying.js';

/** What the evidence for one observation says today. */
export interface NewVerdict {
  readonly was: JudgedReply;
  readonly verdict: Verdict;
  /** Absent where the text that was stored stands, and only the verdict may differ. */
  readonly replayed?: ReplayedVisit;
  readonly verdictChanged: boolean;
  /** Whether the document's text, type or address differs. */
  readonly documentChanged: boolean;
}

/** What is read of an archive. Both its reader and its writer offer it. */
export interface StoredReplies {
  readonly replay: RecordReader;
  readonly earlierVersions: EarlierVersions;
  judgedReplies(round: number): Iterable<JudgedReply>;
  text(id: number): string;
}

/** These reasons show a gap in the record or in this machine, and nothing about the document. */
const OUR_GAPS: ReadonlySet<Reason | undefined> = new Set<Reason>([
  'not-checked',
  'internal-error',
  'reader-limit',
  'unsupported-type',
  'malformed-reply',
]);

/** Whether a replay had less to go on than the visit that was stored, as when that one used a browser or OCR. */
function knowsLess(was: JudgedReply, { verdict, document }: Visit): boolean {
  if (OUR_GAPS.has(verdict.reason)) return true;
  const reader = document instanceof Object ? document.reader : '';
  return usedProgram(was.reader ?? '') && !usedProgram(reader);
}

function hasOtherDocument(was: JudgedReply, { document, finalUrl }: Visit): boolean {
  if (finalUrl !== was.finalUrl) return true;
  if (!(document instanceof Object)) return was.text !== undefined;
  const { text, type } = document;
  return digestOf(text) !== was.textDigest || type !== was.type || canonicalOf(document, finalUrl) !== was.canonical;
}

/**
 * Judges each of a round's stored replies again, by the code that judges a live visit. Where a WARC file is lost or
 * damaged, the stored text is used instead. `lastRead` gathers, by URL, the last attempt that still counts as read. So a
 * later round is never compared with what has turned out to be a stand-in, whether or not the changes are stored.
 */
export async function* newVerdicts(
  workspace: Workspace,
  settings: VisitSettings,
  archive: StoredReplies,
  round: Round,
  onUnreadable: () => void,
  lastRead: Map<number, number>,
): AsyncIterable<NewVerdict> {
  const { replay } = archive;
  const matcher = matcherFor(settings);
  let current: JudgedReply | undefined;

  function recordFor(url: string): number | undefined {
    if (url === current?.finalUrl) return current.record;
    if (isPast(round)) return replay.nearestCapture(url, round.id, current?.record ?? 0);
    // In an imported round, the replies of one visit do not lie together.
    return isLive(round) ? replay.nearest(url, round.id, current?.record ?? 0) : replay.best(url, round.id);
  }

  function verdictOnStoredText(was: JudgedReply): Verdict | undefined {
    const { url, finalUrl, text, type, reader = '', shortfall } = was;
    if (text === undefined || type === undefined) return undefined;
    const whyCut = was.reason === 'oversized' ? 'oversized' : 'cut-off';
    const document = { text: archive.text(text), type, reader, shortfall };
    return judge(matcher, document, [url, finalUrl], was.isCut ? whyCut : undefined);
  }

  function skipIfUnreadable(error: unknown): undefined {
    if (!(error instanceof UnreadableRecordError)) throw error;
    onUnreadable();
  }

  const replayer = createStoredReplayer(workspace, settings, replay, recordFor, { hasMadeUpAddresses: !isPast(round) });
  try {
    for (const was of archive.judgedReplies(round.id)) {
      // A made-up address that went unanswered left no record, and without it a stand-in would pass for the page.
      if (isUnanswered(was.reason)) continue;
      // Only the round as a whole showed that this page was a filter's.
      if (was.reason === 'block-page') continue;
      current = was;
      const earlierAttempt = lastRead.get(was.id);
      const earlier = earlierAttempt === undefined ? undefined : archive.earlierVersions.readBy(earlierAttempt);
      const tried =
        was.record === undefined ? undefined : await replayer.visit(was.url, earlier).catch(skipIfUnreadable);
      const replayed = tried && !knowsLess(was, tried.visit) ? tried : undefined;
      const verdict = replayed?.visit.verdict ?? verdictOnStoredText(was);
      if (!verdict) continue;
      if (isRead(verdict.outcome) && was.text !== undefined) lastRead.set(was.id, was.attempt);
      yield {
        was,
        verdict,
        replayed,
        verdictChanged: verdict.outcome !== was.outcome || verdict.reason !== was.reason,
        documentChanged: replayed !== undefined && hasOtherDocument(was, replayed.visit),
      };
    }
  } finally {
    await replayer.close();
  }
}
