import { Documents, canonicalOf } from '../../archive/documents.js';
import type { Database } from '../../archive/database.js';
import type { Evidenced, Rejudgings } from '../../archive/rejudgings.js';
import type { Replay } from '../../archive/replay.js';
import type { Workspace } from '../../workspace/workspace.js';
import { digestOf } from '../../system/digest.js';
import type { Round } from '../../model/facts.js';
import { isUnanswered, type Verdict } from '../../model/outcome.js';
import type { Visit, VisitSettings } from '../../model/visit.js';
import { matcherFor } from '../../query/match.js';
import { judge } from '../../visit/judge.js';
import { createReplayer } from '../../visit/replayer.js';
import { Recording } from '../replaying.js';

/** What the evidence for one observation says today. */
export interface SecondReading {
  readonly was: Evidenced;
  readonly verdict: Verdict;
  /** Absent where the text that was stored stands, and only the verdict may differ. */
  readonly visit?: Visit;
  readonly record?: number;
  readonly verdictChanged: boolean;
  /** Whether the document's text, type or address differs. */
  readonly readingChanged: boolean;
}

export interface Evidence {
  readonly db: Database;
  readonly replay: Replay;
  readonly rejudgings: Rejudgings;
}

/** These show what the record or this machine lacks, and nothing about the document. */
const OUR_LACK = new Set(['not-checked', 'internal-error', 'reader-limit', 'unsupported-type', 'malformed-reply']);

/** These read what the reply alone does not hold, or need a program that may not be here. */
const OUTSIDE_READER = /chromium|tesseract|ghostscript/;

function knowsLess(was: Evidenced, { verdict, document }: Visit): boolean {
  if (OUR_LACK.has(verdict.reason ?? '')) return true;
  const reader = document instanceof Object ? document.reader : '';
  return OUTSIDE_READER.test(was.reader ?? '') && !OUTSIDE_READER.test(reader);
}

function readsOtherwise(was: Evidenced, { document, finalUrl }: Visit): boolean {
  if (finalUrl !== was.finalUrl) return true;
  if (!(document instanceof Object)) return was.text !== undefined;
  const { text, type } = document;
  return digestOf(text) !== was.textDigest || type !== was.type || canonicalOf(document, finalUrl) !== was.canonical;
}

/** Judges each of a round's recorded replies again, by the code that judges a live visit. */
export async function* secondReadings(
  { db, replay, rejudgings }: Evidence,
  round: Round,
  settings: VisitSettings,
  workspace: Workspace,
): AsyncIterable<SecondReading> {
  const [documents, matcher] = [new Documents(db), matcherFor(settings)];
  let current: Evidenced | undefined;
  const recording = new Recording(replay, (url) => {
    if (url === current?.finalUrl) return current.record;
    return round.origin === 'warc'
      ? replay.best(url, round.id)
      : rejudgings.nearest(url, round.id, current?.record ?? 0);
  });

  function byStoredText({
    url,
    finalUrl,
    text,
    type,
    reader = '',
    shortfall,
    isCut,
    reason,
  }: Evidenced): Verdict | undefined {
    if (text === undefined || type === undefined) return undefined;
    const cut = isCut ? (reason === 'oversized' ? reason : 'cut-off') : undefined;
    return judge(matcher, { text: documents.text(text), type, reader, shortfall }, [url, finalUrl], cut);
  }

  const replayer = createReplayer(settings, recording.recorded, workspace);
  try {
    for (const was of rejudgings.evidenced(round.id)) {
      // A probe that went unanswered left no record, and without it a stand-in would pass for the page.
      if (isUnanswered(was.reason)) continue;
      current = was;
      const replayed = await replayer.visit({ url: was.url });
      const visit = knowsLess(was, replayed) ? undefined : replayed;
      const verdict = visit?.verdict ?? byStoredText(was);
      if (!verdict) continue;
      yield {
        was,
        verdict,
        visit,
        record: recording.recordOf(visit?.reply),
        verdictChanged: verdict.outcome !== was.outcome || verdict.reason !== was.reason,
        readingChanged: visit !== undefined && readsOtherwise(was, visit),
      };
    }
  } finally {
    await replayer.close();
  }
}
