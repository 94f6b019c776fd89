// All that a release offered must still be offered. Each release keeps its frozen list and types in a folder here.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { TABLES } from '../../src/analysis/tables/catalog.js';
import * as library from '../../src/index.js';
import { COMMANDS, operands, pathOf } from '../support/commands.js';

function offeredToday() {
  const types = readFileSync('src/index.ts', 'utf8').matchAll(/type (?:\w+ as )?(\w+)|export type \{([^}]+)\}/g);
  return [
    ...Object.keys(library).map((name) => `export ${name}`),
    ...[...types].flatMap(([, one, list]) => (one ?? list!).match(/\w+/g)!.map((name) => `export type ${name}`)),
    ...Object.keys(library.openWorkspace()).map((name) => `workspace.${name}`),
    ...COMMANDS.flatMap((command) => [
      [pathOf(command), ...operands(command)].join(' '),
      ...command.options.flatMap(({ flags, argChoices = [''] }) =>
        argChoices.map((choice) => `${pathOf(command)} ${flags} ${choice}`.trim()),
      ),
    ]),
    ...TABLES.flatMap((table) =>
      table.columns({ sources: [] }).map(({ name, type }) => `table ${table.name} ${name} ${type}`),
    ),
  ];
}

test('every export, command, flag and column of 1.0.0 is still there', () => {
  const released = readFileSync('test/release/1.0.0/interface.txt', 'utf8').trim().split('\n');
  const today = new Set(offeredToday());
  expect(released).toHaveLength(786);
  expect(released.filter((line) => !today.has(line))).toEqual([]);
});

test("every type of 1.0.0 is still in the package's declarations, with all its fields", () => {
  const compiler = 'node_modules/typescript/bin/tsc';
  const { status, stdout } = spawnSync(process.execPath, [compiler, '-p', 'test/release/1.0.0'], { encoding: 'utf8' });
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
});
