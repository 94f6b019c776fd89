import { expect, test } from 'vitest';
import { cli } from '../support/cli.js';
import { COMMANDS, pathOf } from '../support/commands.js';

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
