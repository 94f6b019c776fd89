import { existsSync } from 'node:fs';
import type { RoundStatus, TopicStatus } from '../../health/status.js';
import { OUTCOMES } from '../../model/outcome.js';
import { isoDay } from '../../system/clock.js';
import { MINUTE } from '../../system/duration.js';
import type { Workspace } from '../../workspace/workspace.js';
import { examples, workspaceOf, type Program } from '../command.js';
import { aligned, hanging, labelled, print, printJson, say } from '../output.js';

const number = (count: number): string => count.toLocaleString('en');

async function when(time: string | null, { timeZone }: TopicStatus): Promise<string | undefined> {
  if (time === null) return undefined;
  const { localTime } = await import('../../workspace/due.js');
  return Math.abs(Date.parse(time) - Date.now()) < MINUTE ? 'now' : localTime(Date.parse(time), timeZone);
}

async function overviewRow(status: TopicStatus): Promise<string[]> {
  const { topic, health, roundCount, lastRound } = status;
  if (status.schedule === null && health === 'invalid') return [topic, health];
  const matches = lastRound ? number(lastRound.outcomes.match) : '-';
  const due = (await when(status.nextDue, status)) ?? 'by hand';
  return [topic, health, number(roundCount), lastRound?.label ?? '-', matches, due];
}

async function printOverview(statuses: readonly TopicStatus[]): Promise<void> {
  const rows = await Promise.all(statuses.map(overviewRow));
  print(aligned([['Topic', 'Health', 'Rounds', 'Last round', 'Matching URLs', 'Next due'], ...rows]).join('\n'));
  const notes = statuses.flatMap(({ topic, notes: own }) => own.map((note) => hanging(`${topic}: `, note)));
  if (notes.length > 0) print(`\n${notes.join('\n')}`);
}

const ORIGIN_NOTES: Readonly<Record<RoundStatus['origin'], string>> = {
  collected: '',
  table: 'imported',
  warc: 'imported',
  past: 'from web archives',
};

const roundRow = ({ label, date, outcomes, origin, unfinished }: RoundStatus): string[] => [
  label,
  isoDay(Date.parse(date)),
  ...OUTCOMES.map((outcome) => number(outcomes[outcome])),
  [ORIGIN_NOTES[origin], ...unfinished.map((name) => `${name} unfinished`)].filter(Boolean).join(', '),
];

async function printTopic(workspace: Workspace, status: TopicStatus): Promise<void> {
  const { logFile } = await import('../../schedule/log.js');
  const { describeSchedule, parseSchedule } = await import('../../workspace/schedule.js');
  const { topic, health, notes, query, schedule, timeZone, rounds } = status;
  const log = logFile(workspace, topic, status.openRound ?? status.lastRound?.label);
  print(topic);
  print(
    labelled([
      ['Health', [health, ...notes].join('\n')],
      ['Query', query ?? undefined],
      ['Schedule', schedule ? `${describeSchedule(parseSchedule(schedule))} (${timeZone})` : rounds && 'none'],
      ['Next due', await when(status.nextDue, status)],
      ['Retry', await when(status.secondAttempt, status)],
      ['Discarded', status.discarded.join(', ') || undefined],
      ['Log', existsSync(log) ? log : undefined],
    ]),
  );
  if (!rounds?.length) return;
  print(`\n${aligned([['Round', 'Date', ...OUTCOMES, ''], ...rounds.map(roundRow)]).join('\n')}`);
  print(
    `\n${hanging('', 'These are URLs. The report counts pages, which may have several URLs, and applies your judgements.')}`,
  );
}

export function addStatus(program: Program): void {
  program
    .command('status')
    .description("show each topic's last round, its health and its next due date")
    .argument('[name]', 'one topic, with all its rounds')
    .option('--json', 'print a line of JSON for each topic')
    .addHelpText('after', examples('status', 'status bees --json'))
    .action(async (name, { json }) => {
      const { statusOf } = await import('../../health/status.js');
      const { requireTopic, studyNames } = await import('../../workspace/topic-file.js');
      const workspace = await workspaceOf(program);
      if (name !== undefined) requireTopic(workspace, name);
      const names = name === undefined ? studyNames(workspace) : [name];
      const statuses = names.map((each) => statusOf(workspace, each, { everyRound: name !== undefined }));
      if (!statuses[0]) say(`There is no topic in ${workspace.dir} yet. Define one with "topictrail new".`);
      else if (json) statuses.forEach(printJson);
      else if (name === undefined) await printOverview(statuses);
      else await printTopic(workspace, statuses[0]);
    });
}
