import type { RoundWriter } from '../../archive/round-writer.js';
import type { RoundMember } from '../../archive/stores/observations.js';
import type { ListedCapture } from '../../model/capture.js';
import type { PastPeriod } from '../../model/facts.js';
import { isRedirect } from '../../model/http.js';
import { isRead, type Verdict } from '../../model/outcome.js';
import type { Visit } from '../../model/visit.js';
import { sumOf } from '../../system/sum.js';
import type { CaptureIndex } from './capture-index.js';
import { CaptureVisitor, type CaptureChoice } from './capture-visitor.js';
import { stopIfAsked, type PastWork } from './past-work.js';
import type { Period } from './periods.js';

/** The URLs of one past round, each with whether it is a survivor. */
export type RoundPlan = ReadonlyMap<string, boolean>;

/** Where no request is needed, a commit for every URL would take most of the time. */
const URLS_PER_COMMIT = 200;

/** As in a live round, a document that was read outweighs a failure, so successes are tried first. */
function rankOf({ status }: ListedCapture): number {
  if (status === undefined) return 1;
  if (status < 300) return 0;
  if (isRedirect(status)) return 2;
  return status === 404 || status === 410 ? 3 : 4;
}

/** A period's captures, the most promising first. Among equals, that is the one nearest to its middle. */
export const orderFor =
  ({ date }: Period): CaptureChoice['order'] =>
  (captures) =>
    captures.toSorted((a, b) => rankOf(a) - rankOf(b) || Math.abs(a.at - date) - Math.abs(b.at - date));

/** Whether a verdict stands, or gives way to that of another capture. */
function isSettled({ outcome, reason }: Verdict): boolean {
  const mayPass = reason === 'server-error' || reason === 'client-error';
  return isRead(outcome) || (outcome === 'inaccessible' && !mayPass);
}

/**
 * Among verdicts that settle nothing, the highest decides. A page behind a wall was still there, whatever else
 * failed.
 */
function weightOf({ outcome, reason }: Verdict): number {
  if (reason === 'archive-failed') return 3;
  if (reason === 'no-capture') return 0;
  return outcome === 'unknown' ? 2 : 1;
}

/** Stores each visit until one settles the outcome, and lets the best decide. */
async function recordBest(round: RoundWriter, id: number, visits: AsyncIterable<Visit>): Promise<void> {
  let best: { attempt: number; weight: number } | undefined;
  for await (const visit of visits) {
    const weight = isSettled(visit.verdict) ? Infinity : weightOf(visit.verdict);
    const hasEvidence = visit.reply !== undefined || visit.others.length > 0;
    const isBetter = !best || weight > best.weight;
    if (!hasEvidence && !isBetter) break;
    if (!hasEvidence && visit.verdict.detail === undefined) return round.markUncaptured(id);
    const attempt = round.recordVisit(id, visit);
    if (isBetter) best = { attempt, weight };
    if (weight === Infinity) break;
  }
  if (best) round.decide(best.attempt);
}

/** Whether a URL of a past round has yet to get its verdict. */
export const isPending = ({ reason }: Pick<RoundMember, 'reason'>): boolean =>
  reason === 'not-checked' || reason === 'archive-failed';

/** Gives each URL of the plan its outcome in one period, going on from what the round holds. */
export async function judgeRound(
  work: PastWork,
  round: RoundWriter,
  period: Period,
  plan: RoundPlan,
  index: CaptureIndex,
): Promise<void> {
  const { archive, webArchives, report } = work;
  const judged = new Set(round.members().flatMap((member) => (isPending(member) ? [] : member.url)));
  const requestCount = (): number => sumOf(webArchives, ({ client }) => client.requests);
  const choice: CaptureChoice = { index, span: period, order: orderFor(period) };
  // Each period has a visitor of its own, which remembers what each site's root looked like then.
  const visitor = new CaptureVisitor(work);
  let done = 0;
  try {
    for (const url of plan.keys()) {
      report({ kind: 'judging', round: period.label, done, total: plan.size });
      done += 1;
      if (judged.has(url)) continue;
      await stopIfAsked(work);
      const requestsBefore = requestCount();
      const id = archive.write(() => archive.urls.add(url));
      const earlier = archive.earlierVersions.before(round, id);
      await recordBest(round, id, visitor.visits({ url, earlier }, choice));
      if (requestCount() > requestsBefore || done % URLS_PER_COMMIT === 0) archive.commit();
    }
  } finally {
    await visitor.close();
  }
}

/** Makes the round hold the URLs of the plan and no others, and closes it. */
export function finishRound(
  round: RoundWriter,
  period: Period,
  plan: RoundPlan,
  sample: PastPeriod['sample'],
): PastPeriod {
  const counts = { urls: 0, captured: 0, survivors: 0 };
  for (const { id, url, reason, hasReply } of round.members()) {
    const isSurvivor = plan.get(url);
    if (isSurvivor === undefined) {
      round.exclude(id);
      continue;
    }
    round.setSurvivor(id, isSurvivor);
    counts[isSurvivor ? 'survivors' : 'urls'] += 1;
    if (!isSurvivor && hasReply && reason !== 'no-capture') counts.captured += 1;
  }
  const past = { from: period.from, to: period.to, ...counts, sample };
  round.describePast(past);
  if (round.isOpen) {
    round.redate(period.date, period.label);
    round.close();
  }
  return past;
}
