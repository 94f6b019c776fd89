// What users are promised. After adding to it, run `npx vitest run test/release -u`. No line may ever go from interface.txt.
import { readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { expect, test } from 'vitest';
import { TABLES } from '../../src/analysis/tables/catalog.js';
import { createProgram } from '../../src/cli/program.js';
import * as library from '../../src/index.js';
import { cli } from '../support/cli.js';

const withDescendants = (command: Command): Command[] => [command, ...command.commands.flatMap(withDescendants)];
const pathOf = (command: Command): string =>
  command.parent ? `${pathOf(command.parent)} ${command.name()}` : 'topictrail';
const COMMANDS = withDescendants(createProgram());
const columnsOf = (table: (typeof TABLES)[number]) => table.columns({ sources: [] });

const operands = (command: Command) =>
  command.registeredArguments.map((operand) => {
    const name = `${operand.name().toUpperCase()}${operand.variadic ? '...' : ''}`;
    return operand.required ? name : `[${name}]`;
  });

test('the exports, commands, flags and columns are those promised', async () => {
  const types = readFileSync('src/index.ts', 'utf8').matchAll(/type (\w+)|export type \{([^}]+)\}/g);
  const lines = [
    ...Object.keys(library).map((name) => `export ${name}`),
    ...[...types].flatMap(([, one, list]) => (one ?? list!).match(/\w+/g)!.map((name) => `export type ${name}`)),
    ...Object.keys(library.openWorkspace()).map((name) => `workspace.${name}`),
    ...COMMANDS.flatMap((command) => [
      [pathOf(command), ...operands(command)].join(' '),
      ...command.options.flatMap(({ flags, argChoices = [''] }) =>
        argChoices.map((choice) => `${pathOf(command)} ${flags} ${choice}`.trim()),
      ),
    ]),
    ...TABLES.flatMap((table) => columnsOf(table).map(({ name, type }) => `table ${table.name} ${name} ${type}`)),
  ];
  await expect(`${lines.sort().join('\n')}\n`).toMatchFileSnapshot('interface.txt');
});

test.each(COMMANDS.map((command) => [pathOf(command), command] as const))(
  '%s --help has an example',
  (path, command) => {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    expect(help.split(/^Examples?:$/m)[1]).toContain(`  ${path}`);
  },
);

test('a bad flag exits 2 with the nearest one, and --quiet says nothing but results', async () => {
  const space = cli();
  expect(await space.run('run', '--lable', 'x')).toMatchObject({ code: 2, stderr: expect.stringContaining('--label') });
  expect(
    await space.ok('--quiet', 'new', 't', '--query', 'bees', '--url', 'a.example', '--source', 'none', '--yes'),
  ).toMatchObject({
    stderr: '',
  });
});

const cell = (text: string) => text.replaceAll('|', '\\|');
const grid = (head: string[], rows: string[][]) =>
  [head, head.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |\n`).join('');
const sentence = (text: string) =>
  `${text[0]!.toUpperCase()}${text.slice(1)}.`
    .replace(/(?<![`\w])--[a-z-]+/g, '`$&`')
    .replace(/<(\w+)>/g, (_, name) => name.toUpperCase());

/** A page is written by hand down to this line, and made from the code below it. */
const MARK = '<!-- Made from the code by test/release/interface.test.ts -->';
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
