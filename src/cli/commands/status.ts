import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { isoDay } from '../../system/clock.js';
import { OUTCOMES } from '../../model/outcome.js';
import { localTime } from '../../workspace/due.js';
import { describeSchedule, parseSchedule } from '../../workspace/schedule.js';
import { requireTopic, topicNames } from '../../workspace/topic-file.js';
import type { Workspace } from '../../workspace/workspace.js';
import { logFile } from '../../schedule/log.js';
import { statusOf, type RoundStatus, type TopicStatus } from '../../health/status.js';
import { aligned, hanging, labelled } from '../layout.js';
import { print, printJson, say } from '../output.js';
import { workspaceOf } from '../workspace.js';

const number = (count: number): string => count.toLocaleString('en');

function when(time: string | null, { timeZone }: TopicStatus): string | undefined {
  if (time === null) return undefined;
  return Math.abs(Date.parse(time) - Date.now()) < 60_000 ? 'now' : localTime(Date.parse(time), timeZone);
}

function printOverview(statuses: readonly TopicStatus[]): void {
  const rows = statuses.map((status) => {
    const { topic, health, roundCount, lastRound } = status;
    if (status.schedule === null && health === 'invalid') return [topic, health];
    const [last, matches] = lastRound ? [lastRound.label, number(lastRound.outcomes.match)] : ['-', '-'];
    return [topic, health, number(roundCount), last, matches, when(status.nextDue, status) ?? 'by hand'];
  });
  print(aligned([['Topic', 'Health', 'Rounds', 'Last round', 'Matches', 'Next due'], ...rows]).join('\n'));
  const notes = statuses.flatMap(({ topic, notes: own }) => own.map((note) => hanging(`${topic}: `, note)));
  if (notes.length > 0) print(`\n${notes.join('\n')}`);
}

const roundRow = ({ label, date, outcomes, origin, unfinished }: RoundStatus): string[] => [
  label,
  isoDay(Date.parse(date)),
  ...OUTCOMES.map((outcome) => number(outcomes[outcome])),
  [origin === 'collected' ? '' : 'imported', ...unfinished.map((name) => `${name} unfinished`)]
    .filter(Boolean)
    .join(', '),
];

function printTopic(workspace: Workspace, status: TopicStatus): void {
  const { topic, health, notes, query, schedule, timeZone, rounds } = status;
  const log = logFile(workspace, topic, status.openRound ?? status.lastRound?.label);
  print(topic);
  print(
    labelled([
      ['Health', [health, ...notes].join('\n')],
      ['Query', query ?? undefined],
      ['Schedule', schedule ? `${describeSchedule(parseSchedule(schedule))} (${timeZone})` : rounds && 'none'],
      ['Next due', when(status.nextDue, status)],
      ['Second attempt', when(status.secondAttempt, status)],
      ['Log', existsSync(log) ? log : undefined],
    ]),
  );
  if (rounds?.length) print(`\n${aligned([['Round', 'Date', ...OUTCOMES, ''], ...rounds.map(roundRow)]).join('\n')}`);
}

export function statusCommand(name: string | undefined, { json }: { json?: boolean }, command: Command): void {
  const workspace = workspaceOf(command);
  if (name !== undefined) requireTopic(workspace, name);
  const names = name === undefined ? topicNames(workspace) : [name];
  const statuses = names.map((each) => statusOf(workspace, each, { everyRound: name !== undefined }));
  if (!statuses[0]) say(`There is no topic in ${workspace.dir} yet. Define one with "topictrail new".`);
  else if (json) statuses.forEach(printJson);
  else if (name === undefined) printOverview(statuses);
  else printTopic(workspace, statuses[0]);
}
