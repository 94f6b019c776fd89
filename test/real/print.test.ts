import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli } from '../support/cli.js';
import { everyClass, spaceWith } from '../support/report.js';

test('Chromium prints a real PDF, and the figures as PNG', async () => {
  // CI machines often forbid Chromium's sandbox.
  const space = cli(spaceWith(everyClass()).dir, { TOPICTRAIL_CHROMIUM_SANDBOX: 'off' });
  await space.ok('report', 't', '--out', 'r.pdf', '--figures', 'figures');
  const { stdout } = await space.ok('check', '--query', '"what was lost"', '--json', 'r.pdf');
  expect(JSON.parse(stdout)).toMatchObject({ type: 'pdf', outcome: 'match' });
  const png = readFileSync(join(space.dir, 'figures', 'growth.png'));
  expect([png.toString('latin1', 1, 4), png.readUInt32BE(16)]).toEqual(['PNG', 2496]);
});
