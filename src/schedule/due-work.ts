import { Snapshot } from '../archive/snapshot.js';
import { DAY, HOUR } from '../system/duration.js';
import type { Round } from '../model/facts.js';
import { PROVISIONAL_FOR } from '../rounds/collect/round.js';
import { nextDue, shortestGap, type Timetable } from '../workspace/due.js';
import { archiveFolder, type Workspace } from '../workspace/workspace.js';
import type { Failure, Memory } from './topic-state.js';

const SECOND_ATTEMPT_AFTER = 2 * DAY;

/** A topic's rounds as its lock's holder sees them: the closed ones, and any that is open. */
export function roundsOf(workspace: Workspace, name: string): Round[] {
  const snapshot = new Snapshot(archiveFolder(workspace, name));
  snapshot.close();
  return snapshot.openRound ? [...snapshot.rounds, snapshot.openRound] : [...snapshot.rounds];
}

export const isOpen = ({ closedAt }: Round): boolean => closedAt === undefined;

/** When the last round's second attempt is to be made, if that is still to come. */
export function retryAt(last: Round | undefined, now: number): number | undefined {
  if (last?.origin !== 'collected' || last.closedAt === undefined) return undefined;
  const at = last.closedAt + SECOND_ATTEMPT_AFTER;
  // A retry made by hand on the first day gave no server time to come back.
  return now - last.closedAt < PROVISIONAL_FOR && (last.retriedAt ?? -Infinity) < at ? at : undefined;
}

export type DueWork = 'round' | 'retry';

/** What `run --due` should do for a topic now. It never touches one with no schedule, even if a round is open. */
export function dueWork(topic: Timetable, rounds: readonly Round[], now: number): DueWork | undefined {
  if (topic.schedule === undefined) return undefined;
  if (rounds.some(isOpen) || (nextDue(topic, rounds, now) ?? Infinity) <= now) return 'round';
  return (retryAt(rounds.at(-1), now) ?? Infinity) <= now ? 'retry' : undefined;
}

/** Each try may cost requests. So after three failures in a row the pause doubles from an hour, up to a day. */
export const nextTryAt = (failure: Failure | undefined): number =>
  failure && failure.tries >= 3 ? failure.at + Math.min(2 ** (failure.tries - 3) * HOUR, DAY) : -Infinity;

/** Whether to test keys and engines: two weeks before a rare round, and again three days before it if that failed. */
export function needsTest(topic: Timetable, due: number, { tested }: Memory, now: number): boolean {
  if (due - now > 14 * DAY || shortestGap(topic, now) < 80 * DAY) return false;
  return tested?.due !== due || (tested.problems.length > 0 && due - now <= 3 * DAY && due - tested.at > 3 * DAY);
}
