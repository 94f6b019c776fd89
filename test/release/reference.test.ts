// The reference pages are made from the code. After a change, run `npx vitest run test/release/reference.test.ts -u`.
import { readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { expect, test } from 'vitest';
import { TABLES } from '../../src/analysis/tables/catalog.js';
import { COMMANDS, operands, pathOf } from '../support/commands.js';

const columnsOf = (table: (typeof TABLES)[number]) => table.columns({ sources: [] });
const cell = (text: string) => text.replaceAll('|', '\\|');
const grid = (head: string[], rows: string[][]) =>
  [head, head.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |\n`).join('');
const sentence = (text: string) =>
  `${text[0]!.toUpperCase()}${text.slice(1)}.`
    .replace(/(?<![`\w])--[a-z-]+/g, '`$&`')
    .replace(/<(\w+)>/g, (_, name) => name.toUpperCase());

/** A page is written by hand down to this line, and made from the code below it. */
const MARK = '<!-- Made from the code by test/release/reference.test.ts -->';
const expectPage = (page: string, parts: string[]) =>
  expect([`${readFileSync(`docs/${page}`, 'utf8').split(MARK)[0]}${MARK}\n`, ...parts].join('\n')).toMatchFileSnapshot(
    `../../docs/${page}`,
  );

test('docs/commands.md lists every command and flag', async () => {
  const flagsOf = (name: string) => COMMANDS.find((command) => command.name() === name)!.options;
  const shared = flagsOf('report').filter(
    (option) => flagsOf('export').some((other) => other.description === option.description) && option.long !== '--out',
  );
  const isShared = ({ description }: { description: string }) =>
    shared.some((option) => option.description === description);
  const flags = (options: Command['options']) =>
    grid(
      ['Flag', 'Does'],
      options.map(({ flags, description, argChoices }) => [
        `\`${argChoices ? flags.replace(/<.*>/, argChoices.join('|')) : flags.replace(/<.*>/, (name) => name.slice(1, -1).toUpperCase())}\``,
        sentence(description),
      ]),
    );
  const sections = COMMANDS.slice(1).flatMap((command) => {
    const own = command.options.filter((option) => !isShared(option));
    const counting =
      own.length < command.options.length ? ' It takes the [flags for counting](#flags-for-counting).' : '';
    const usage = [pathOf(command).replace('topictrail ', ''), ...operands(command)].join(' ');
    return [
      `## \`${usage}\`\n\n${sentence(command.description())}${counting}\n`,
      ...(own.length > 0 ? [flags(own)] : []),
    ];
  });
  const note =
    '[The report](report.md#what-to-count) explains them. The last four tune [dynamics](dynamics.md), and `sample` and `currency` lack them.';
  await expectPage('commands.md', [...sections, `## Flags for counting\n\n${note}\n`, flags(shared)]);
});

test('docs/tables.md lists every table and column', async () => {
  const index = grid(
    ['Table', 'A row for each'],
    TABLES.map(({ name, rowFor }) => [`[\`${name}\`](#${name})`, rowFor]),
  );
  const drift = columnsOf(TABLES.find(({ name }) => name === 'drift')!);
  const sections = TABLES.map((table) => {
    const repeats = table.name.startsWith('drift-by-');
    const columns = columnsOf(table).filter(({ name }) => !repeats || !drift.some((column) => column.name === name));
    const rows = columns.map(({ name, type, description }) => [`\`${name}\``, type, description]);
    return `## ${table.name}\n\n${repeats ? 'Columns of [`drift`](#drift), and:\n\n' : ''}${grid(['Column', 'Type', 'Meaning'], rows)}`;
  });
  await expectPage('tables.md', [index, ...sections]);
});
