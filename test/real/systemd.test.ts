import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workspaceAt } from '../../src/workspace/workspace.js';
import { scheduleEntries } from '../../src/schedule/schedulers/install.js';
import { scratch } from '../support/cli.js';
import { AWKWARD } from '../support/unattended.js';

test.each(['5m', '1h', '6h', '1d'])(
  'systemd accepts the units for a call every %s, and reads the folder back',
  async (every) => {
    const root = scratch();
    const dir = join(root, AWKWARD);
    mkdirSync(dir);
    const entries = await scheduleEntries(workspaceAt(dir, { env: {} }), { scheduler: 'systemd', every });
    const files = entries.map(({ name, text }) => (writeFileSync(join(root, name), text), join(root, name)));
    const verify = (level: string) =>
      spawnSync('systemd-analyze', ['verify', ...files], {
        encoding: 'utf8',
        env: { ...process.env, SYSTEMD_LOG_LEVEL: level },
      });

    const { status, stderr } = verify('warning');
    expect([status, stderr.split('\n').filter((line) => line.includes('topictrail'))]).toEqual([0, []]);
    // The dump quotes as a shell does. $$ becomes $ only when the service starts.
    const [, quoted] = /Command Line: .* --dir "(.*)" --quiet run --due/.exec(verify('debug').stdout)!;
    expect(quoted!.replace(/\\(.)/g, '$1').replaceAll('$$', '$')).toBe(dir);
  },
);
