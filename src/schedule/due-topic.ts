import { existsSync } from 'node:fs';
import { BusyError } from '../system/errors.js';
import type { Round } from '../model/facts.js';
import type { CollectOptions } from '../rounds/collect/collect.js';
import type { Progress, RoundSummary } from '../rounds/progress.js';
import { retryRound, runRound } from '../rounds/collect/round.js';
import { alertsSchema, type AlertSettings } from '../workspace/alerts.js';
import { nextDue } from '../workspace/due.js';
import { readTopic, readWrittenTopic } from '../workspace/topic-file.js';
import type { Topic } from '../workspace/topic.js';
import { archiveFolder, type Workspace } from '../workspace/workspace.js';
import { readinessAlert } from '../alerts/notices.js';
import { Desk } from './notifier.js';
import { testTopic } from './readiness.js';
import { Log } from './log.js';
import { isOpen, needsTest, nextTryAt, roundsOf, dueWork, type DueWork } from './due-work.js';
import { explain } from '../system/secrets.js';

/** What one call of `run --due` did for one topic. */
export type DueResult =
  | { readonly kind: 'collected' | 'retried'; readonly summary: RoundSummary }
  /** `due` is absent where there is no schedule. `open` labels a round that is therefore left as it is. */
  | { readonly kind: 'idle'; readonly due?: number; readonly timeZone: string; readonly open?: string }
  /** Another process is at work on it. */
  | { readonly kind: 'busy' }
  /** `nextTry` is given where repeated failures have put the next try off; `told`, where an alert of it arrived. */
  | { readonly kind: 'failed'; readonly problem: string; readonly nextTry?: number; readonly told?: boolean };

interface Sitting {
  readonly workspace: Workspace;
  readonly desk: Desk;
  readonly log: Log;
  readonly options: CollectOptions;
}

const KILLED =
  'The last try ended without a word: the process was killed or ran out of memory, or the computer lost power.\n' +
  'The round goes on from where it stopped.';

/** The alerts of a topic that is not valid as a whole, if that much can be read. */
function salvagedAlerts(workspace: Workspace, name: string): AlertSettings | undefined {
  try {
    return alertsSchema.parse(readWrittenTopic(workspace, name).written.alerts);
  } catch {
    return undefined;
  }
}

async function testAhead({ workspace, desk, log, options }: Sitting, topic: Topic, due: number): Promise<void> {
  const diagnoses = await testTopic(workspace, topic, options);
  const problems = diagnoses.flatMap(({ level, text }) => (level === 'problem' ? text : []));
  desk.memory.tested = { at: workspace.clock.now(), due, problems };
  log.write(`Tested ahead of the next round. ${problems.join(' ') || 'All is well.'}`);
  for (const message of problems) options.onProgress?.({ kind: 'warning', message });
  if (problems.length > 0 || !topic.alerts?.onlyNews) desk.post(readinessAlert(topic, due, problems));
}

async function collect({ workspace, desk, log, options }: Sitting, topic: Topic, task: DueWork): Promise<DueResult> {
  const onlyIf = (rounds: readonly Round[]): boolean => dueWork(topic, rounds, workspace.clock.now()) === task;
  const onProgress = (progress: Progress): void => {
    if (progress.kind === 'started') {
      desk.memory.working = progress.label;
      desk.save();
      if (task === 'retry') log.write('The second attempt is due.', progress.label);
    }
    log.progress(progress);
    options.onProgress?.(progress);
  };
  const given = { ...options, onProgress, onlyIf };
  try {
    const summary = await (task === 'retry' ? retryRound : runRound)(workspace, topic.name, given);
    if (!summary) return { kind: 'busy' };
    log.stored(summary);
    desk.memory.failure = undefined;
    return { kind: task === 'retry' ? 'retried' : 'collected', summary };
  } finally {
    desk.memory.working = undefined;
  }
}

async function work(sitting: Sitting, topic: Topic): Promise<DueResult> {
  const { workspace, desk, log } = sitting;
  const { memory } = desk;
  const [rounds, now] = [roundsOf(workspace, topic.name), workspace.clock.now()];
  const task = dueWork(topic, rounds, now);
  if (task && memory.working !== undefined) {
    log.label = memory.working;
    desk.failed(KILLED, { beganWork: true });
  }
  [memory.working, log.label] = [undefined, undefined];
  // Before the work, which may be long, or be killed again.
  await desk.digest(topic.alerts);
  if (task && memory.outbox.some(({ problem }) => problem === undefined)) await desk.send();

  const nextTry = nextTryAt(memory.failure);
  if (task && memory.failure && now < nextTry) return { kind: 'failed', problem: memory.failure.message, nextTry };
  if (task) return collect(sitting, topic, task);

  const open = rounds.find(isOpen)?.label;
  // With nothing to do, a failure is over, unless it is what left a round open.
  if (open === undefined || memory.failure?.tries === 0) memory.failure = undefined;
  const due = nextDue(topic, rounds, now);
  if (due !== undefined && needsTest(topic, due, memory, now)) await testAhead(sitting, topic, due);
  return { kind: 'idle', due, timeZone: topic.timeZone, open };
}

async function workAndTell(sitting: Sitting, name: string): Promise<DueResult> {
  const { workspace, desk, log, options } = sitting;
  let topic: Topic | undefined;
  let result: DueResult;
  try {
    topic = readTopic(workspace, name);
    desk.memory.alerts = topic.alerts;
    result = await work(sitting, topic);
    if (result.kind === 'collected') await desk.digest(topic.alerts);
  } catch (error) {
    if (options.signal?.aborted && log.label !== undefined) log.write('Stopped.');
    if (options.signal?.aborted || error instanceof BusyError) throw error;
    if (!topic) desk.memory.alerts = salvagedAlerts(workspace, name) ?? desk.memory.alerts;
    result = { kind: 'failed', problem: explain(error, workspace.env) };
    desk.failed(result.problem, { beganWork: log.label !== undefined });
  }
  await desk.send();
  return result.kind === 'failed' ? { ...result, told: desk.reachesSomeone } : result;
}

/** A topic with no schedule that was never run. It is given no archive just to remember that. */
function untouched(workspace: Workspace, name: string): DueResult | undefined {
  if (existsSync(archiveFolder(workspace, name))) return undefined;
  try {
    const { schedule, timeZone } = readTopic(workspace, name);
    return schedule === undefined ? { kind: 'idle', timeZone } : undefined;
  } catch {
    return undefined;
  }
}

/** Does whatever is due for one topic, and tells whoever is to be told. It rejects only when the signal aborts. */
export async function runTopicIfDue(workspace: Workspace, name: string, options: CollectOptions): Promise<DueResult> {
  const log = new Log(workspace, name);
  let desk: Desk | undefined;
  try {
    const idle = untouched(workspace, name);
    if (idle) return idle;
    desk = new Desk(workspace, name, log, (message) => options.onProgress?.({ kind: 'warning', message }));
    return await workAndTell({ workspace, desk, log, options }, name);
  } catch (error) {
    options.signal?.throwIfAborted();
    return error instanceof BusyError ? { kind: 'busy' } : { kind: 'failed', problem: explain(error, workspace.env) };
  } finally {
    desk?.close();
  }
}
