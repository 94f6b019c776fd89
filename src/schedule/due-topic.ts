import { existsSync } from 'node:fs';
import { readinessAlert } from '../alerts/notices.js';
import { isOpen, type Round } from '../model/facts.js';
import type { CollectOptions } from '../rounds/collect/collect.js';
import { retryRound, runRound } from '../rounds/collect/round.js';
import { requireClockAfter } from '../rounds/order.js';
import type { Progress, RoundSummary } from '../rounds/progress.js';
import { BusyError, RunError } from '../system/errors.js';
import { alertsSchema, type AlertSettings } from '../workspace/alerts.js';
import { nextDue } from '../workspace/due.js';
import { readTopic, readWrittenTopic } from '../workspace/topic-file.js';
import type { Topic } from '../workspace/topic.js';
import { archiveFolder, type Workspace } from '../workspace/workspace.js';
import { dueWork, needsReadinessTest, nextTryAt, roundsOf, type DueWork } from './due-work.js';
import { Log } from './log.js';
import { Notifier } from './notifier.js';
import { testReadiness } from './readiness.js';
import { explain } from '../system/secrets.js';
import { supervisedRun } from './supervised-run.js';

/** What one check did for one topic. */
export type DueResult =
  | { readonly kind: 'collected' | 'retried'; readonly summary: RoundSummary }
  /** `due` is absent if the topic has no schedule. `open` is then the label of a round that waits for its owner. */
  | { readonly kind: 'idle'; readonly due?: number; readonly timeZone: string; readonly open?: string }
  /** Another process is working on the topic. */
  | { readonly kind: 'busy' }
  /** `nextTry` is set when repeated failures have delayed the next try. `told` says that the alerts reach someone. */
  | { readonly kind: 'failed'; readonly problem: string; readonly nextTry?: number; readonly told?: boolean };

/** One check of one topic. It keeps the notifier throughout, so a second check at the same time finds it busy. */
interface TopicCheck {
  readonly workspace: Workspace;
  readonly notifier: Notifier;
  readonly log: Log;
  readonly options: CollectOptions;
}

const killed = (): RunError =>
  new RunError(
    'The last try ended suddenly: the process was killed or ran out of memory, or the computer lost power.',
    'The round goes on from where it stopped.',
  );

/** The alert settings of a topic that is not valid as a whole, if that part can be read. */
function alertsOfInvalidTopic(workspace: Workspace, name: string): AlertSettings | undefined {
  try {
    return alertsSchema.parse(readWrittenTopic(workspace, name).written.alerts);
  } catch {
    return undefined;
  }
}

async function testAhead({ workspace, notifier, log, options }: TopicCheck, topic: Topic, due: number): Promise<void> {
  const diagnoses = await testReadiness(workspace, topic, options);
  const problems = diagnoses.filter(({ level }) => level === 'problem').map(({ text }) => text);
  notifier.state.tested = { at: workspace.clock.now(), due, problems };
  log.write(`Tested ahead of the next round. ${problems.join(' ') || 'All is well.'}`);
  for (const message of problems) options.onProgress?.({ kind: 'warning', message });
  if (problems.length > 0 || !topic.alerts?.onlyNews) notifier.queue(readinessAlert(topic, due, problems));
}

async function collect(check: TopicCheck, topic: Topic, work: DueWork): Promise<DueResult> {
  const { workspace, notifier, log, options } = check;
  const isRetry = work === 'retry';
  const onlyIf = (rounds: readonly Round[]): boolean => dueWork(topic, rounds, workspace.clock.now()) === work;

  function onProgress(progress: Progress): void {
    if (progress.kind === 'started') {
      notifier.state.working = progress.label;
      notifier.save();
      if (isRetry) log.write('The retry is due.');
    }
    options.onProgress?.(progress);
  }

  async function run(supervised: CollectOptions): Promise<RoundSummary | undefined> {
    try {
      return await (isRetry ? retryRound : runRound)(workspace, topic.name, { ...supervised, onlyIf });
    } finally {
      notifier.state.working = undefined;
    }
  }

  const summary = await supervisedRun(
    { log, options: { ...options, onProgress }, withNotifier: async (use) => use(notifier) },
    run,
  );
  return summary ? { kind: isRetry ? 'retried' : 'collected', summary } : { kind: 'busy' };
}

async function doDueWork(check: TopicCheck, topic: Topic): Promise<DueResult> {
  const { workspace, notifier } = check;
  const { state } = notifier;
  const rounds = roundsOf(workspace, topic.name);
  const now = workspace.clock.now();
  // Otherwise nothing would fall due until that date, and nobody would be told.
  if (topic.schedule !== undefined) requireClockAfter(rounds, now);
  const work = dueWork(topic, rounds, now);

  if (work && state.working !== undefined) notifier.recordFailure(killed(), { beganWork: true, round: state.working });
  state.working = undefined;
  // Alerts go out before the work, which may take long or be killed again.
  await notifier.queueSummary();
  if (work && notifier.hasUntriedAlerts) await notifier.send();

  if (work) {
    const nextTry = nextTryAt(state.failure);
    if (state.failure && now < nextTry) return { kind: 'failed', problem: state.failure.message, nextTry };
    return collect(check, topic, work);
  }

  const open = rounds.find(isOpen)?.label;
  // With nothing to do, a failure is over, unless it is what left a round open.
  if (open === undefined || state.failure?.tries === 0) state.failure = undefined;
  const due = nextDue(topic, rounds, now);
  if (due !== undefined && needsReadinessTest(topic, due, state, now)) await testAhead(check, topic, due);
  return { kind: 'idle', due, timeZone: topic.timeZone, open };
}

async function doDueWorkAndNotify(check: TopicCheck, name: string): Promise<DueResult> {
  const { workspace, notifier, log, options } = check;
  let topic: Topic | undefined;
  let result: DueResult;
  try {
    topic = readTopic(workspace, name);
    notifier.state.alerts = topic.alerts;
    result = await doDueWork(check, topic);
  } catch (error) {
    if (options.signal?.aborted || error instanceof BusyError) throw error;
    if (!topic) notifier.state.alerts = alertsOfInvalidTopic(workspace, name) ?? notifier.state.alerts;
    // The supervised run has recorded any failure inside a round. Nobody is watching, so a refusal is a failure too.
    if (!log.hasRound) notifier.recordFailure(error, { beganWork: false });
    result = { kind: 'failed', problem: explain(error, workspace.env) };
  }
  await notifier.send();
  return result.kind === 'failed' ? { ...result, told: notifier.reachesSomeone } : result;
}

/** The result for a topic that has no schedule and was never run. Checking it should not create an archive folder. */
function resultIfUnused(workspace: Workspace, name: string): DueResult | undefined {
  if (existsSync(archiveFolder(workspace, name))) return undefined;
  try {
    const { schedule, timeZone } = readTopic(workspace, name);
    return schedule === undefined ? { kind: 'idle', timeZone } : undefined;
  } catch {
    return undefined;
  }
}

/** Does whatever is due for one topic, and sends its alerts. It rejects only when the signal aborts. */
export async function runTopicIfDue(workspace: Workspace, name: string, options: CollectOptions): Promise<DueResult> {
  const log = new Log(workspace, name);
  let notifier: Notifier | undefined;
  try {
    const unused = resultIfUnused(workspace, name);
    if (unused) return unused;
    notifier = new Notifier(workspace, name, log, (message) => options.onProgress?.({ kind: 'warning', message }));
    return await doDueWorkAndNotify({ workspace, notifier, log, options }, name);
  } catch (error) {
    options.signal?.throwIfAborted();
    return error instanceof BusyError ? { kind: 'busy' } : { kind: 'failed', problem: explain(error, workspace.env) };
  } finally {
    notifier?.close();
  }
}
