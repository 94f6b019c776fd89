// The reference pages are made from the code. After a change, run `npx vitest run test/release/reference.test.ts -u`.
import { readFileSync } from 'node:fs';
import type { Option } from '@commander-js/extra-typings';
import { expect, test } from 'vitest';
import { TABLES } from '../../src/analysis/tables/catalog.js';
import type { Column } from '../../src/model/table.js';
import { COMMANDS, operands, pathOf } from '../support/commands.js';

/** A page is written by hand down to this line, and made from the code below it. */
const MARK = '<!-- Made from the code by test/release/reference.test.ts -->';
const expectPage = (page: string, parts: string[]) =>
  expect(
    [readFileSync(`docs/${page}`, 'utf8').split(MARK)[0] + MARK, ...parts].join('\n\n') + '\n',
  ).toMatchFileSnapshot(`../../docs/${page}`);

const sentence = (text: string) =>
  `${text[0]!.toUpperCase()}${text.slice(1)}.`
    .replace(/"(\w+ --[a-z-]+)"|(?<![`\w])(--[a-z-]+)/g, '`$1$2`')
    .replace(/<(\w+)>/g, (_, name) => name.toUpperCase());

function flagLine({ flags, description, argChoices }: Option) {
  const usage = flags.replace(/<(.*)>/, (_, name) => argChoices?.join('|') ?? name.toUpperCase());
  return `- \`${usage}\`: ${sentence(description)}`;
}

const flagLinesOf = (name: string) => COMMANDS.find((command) => command.name() === name)!.options.map(flagLine);

test('docs/commands.md lists every command and flag', async () => {
  const isCounting = (line: string) => flagLinesOf('export').includes(line) && !line.includes('`--out');
  const counting = flagLinesOf('report').filter(isCounting);
  const sections = COMMANDS.slice(1).flatMap((command) => {
    const [shared, where] =
      command.name() === 'edit'
        ? [flagLinesOf('new'), '[flags of `new`](#new-name)']
        : [counting, '[flags for counting](#flags-for-counting)'];
    const all = command.options.map(flagLine);
    const own = all.filter((line) => !shared.includes(line));
    const usage = [pathOf(command).replace('topictrail ', ''), ...operands(command)].join(' ');
    const more = own.length < all.length ? ` It takes ${where}.` : '';
    return [`## \`${usage}\``, sentence(command.description()) + more, own.join('\n')].filter(Boolean);
  });
  await expectPage('commands.md', [...sections, '## Flags for counting', counting.join('\n')]);
});

test('docs/tables.md lists every table and column', async () => {
  const columnLine = ({ name, description }: Column) => `- \`${name}\`: ${description}`;
  const linesOf = (table: (typeof TABLES)[number]) => table.columns({ sources: [] }).map(columnLine);
  const everyLine = TABLES.flatMap(linesOf);
  const common = [...new Set(everyLine)].filter((line) => everyLine.filter((other) => other === line).length >= 8);
  const drift = linesOf(TABLES.find(({ name }) => name === 'drift')!);

  const sections = TABLES.flatMap((table) => {
    const extendsDrift = table.name.startsWith('drift-by-');
    const lines = linesOf(table).filter((line) => !extendsDrift || !drift.includes(line));
    const named = lines.filter((line) => common.includes(line)).map((line) => /`\w+`/.exec(line)![0]);
    const inherited = extendsDrift ? ['the columns of [`drift`](#drift)'] : named;
    const has = inherited.length > 0 ? ` It has ${inherited.join(', ')}, and:` : '';
    const own = lines.filter((line) => !common.includes(line));
    return [`## ${table.name}`, `A row for each ${table.rowFor}.${has}`, own.join('\n')];
  });
  await expectPage('tables.md', ['Many tables have these columns:', common.join('\n'), ...sections]);
});
