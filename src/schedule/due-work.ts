import { listRounds } from '../archive/reader.js';
import { DAY, HOUR } from '../system/duration.js';
import { isLive, isOpen, type Round } from '../model/facts.js';
import { PROVISIONAL_FOR } from '../rounds/collect/round.js';
import { nextDue, shortestGap, type Timetable } from '../workspace/due.js';
import { archiveFolder, type Workspace } from '../workspace/workspace.js';
import type { RunFailure, TopicState } from './state-files.js';

const RETRY_AFTER = 2 * DAY;
const TRIES_BEFORE_WAITING = 3;
/** Keys and engines are tested ahead of a round only when rounds are so far apart that a key may expire unnoticed. */
const RARE_ROUNDS = 80 * DAY;
const FIRST_TEST_AHEAD = 14 * DAY;
const SECOND_TEST_AHEAD = 3 * DAY;

/** A topic's closed rounds, and then the open one, if there is one. */
export const roundsOf = (workspace: Workspace, name: string): Round[] => listRounds(archiveFolder(workspace, name));

/** When the last round is to be retried, if that is still to come. */
export function retryAt(last: Round | undefined, now: number): number | undefined {
  if (last?.closedAt === undefined || !isLive(last)) return undefined;
  const at = last.closedAt + RETRY_AFTER;
  // An earlier retry by hand does not count, because it gave the servers too little time to come back.
  return now - last.closedAt < PROVISIONAL_FOR && (last.retriedAt ?? -Infinity) < at ? at : undefined;
}

export type DueWork = 'round' | 'retry';

/** What a check should do for a topic now. It never touches a topic with no schedule, even if a round is open. */
export function dueWork(topic: Timetable, rounds: readonly Round[], now: number): DueWork | undefined {
  if (topic.schedule === undefined) return undefined;
  if (rounds.some(isOpen) || (nextDue(topic, rounds, now) ?? Infinity) <= now) return 'round';
  return (retryAt(rounds.at(-1), now) ?? Infinity) <= now ? 'retry' : undefined;
}

/** Each try may cost requests. So after a few failures in a row the wait doubles, from an hour up to a day. */
export function nextTryAt(failure: RunFailure | undefined): number {
  if (!failure || failure.tries < TRIES_BEFORE_WAITING) return -Infinity;
  return failure.at + Math.min(2 ** (failure.tries - TRIES_BEFORE_WAITING) * HOUR, DAY);
}

/** Whether to test keys and engines now: once ahead of a rare round, and once more if that test found a problem. */
export function needsReadinessTest(topic: Timetable, due: number, { tested }: TopicState, now: number): boolean {
  if (due - now > FIRST_TEST_AHEAD || shortestGap(topic, now) < RARE_ROUNDS) return false;
  if (tested?.due !== due) return true;
  return tested.problems.length > 0 && due - now <= SECOND_TEST_AHEAD && due - tested.at > SECOND_TEST_AHEAD;
}
