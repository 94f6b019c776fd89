import { cpSync, existsSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from 'node:fs';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseAddress, safeMessage } from '../../src/cluster/address.js';
import { BIN, scratch } from '../support/cli.js';
import { serve } from '../support/server.js';
import { watching } from '../support/site.js';

test('an address gives its parts, and a label without the password', () => {
  expect(parseAddress('rediss://ann:p%40ss@[::1]:7000/2', {})).toMatchObject({
    label: 'rediss://[::1]:7000/2',
    options: { host: '::1', port: 7000, db: 2, username: 'ann', password: 'p@ss', tls: {} },
  });
  expect(parseAddress('redis://queue.example', { TOPICTRAIL_REDIS_PASSWORD: '100%' })).toEqual({
    label: 'redis://queue.example:6379',
    options: { host: 'queue.example', port: 6379, db: 0, password: '100%' },
  });
});

test.each(['', 'host:6379', 'http://:s3cret@host', 'redis://:s3cret/x@host', 'redis://s3cret:123#x@host'])(
  '"%s" is refused without being quoted',
  (text) => expect(() => parseAddress(text, {})).toThrow(/^The address of Redis is not of the form (?!.*s3cret)/),
);

test("a password in a server's error is not passed on", () => {
  const address = parseAddress('redis://:s3cret@host', {});
  expect(safeMessage(new Error("ERR unknown command 'HELLO', with args beginning with: 's3cr"), address)).toBe(
    "ERR unknown command 'HELLO'",
  );
  expect(safeMessage(new Error('bad s3cret'), address)).toBe('bad $TOPICTRAIL_REDIS_PASSWORD');
});

test('with Redis out of reach, run says so and starts no round', async () => {
  const { port, origin, down } = await serve(() => {});
  await down();
  const space = watching([origin]);
  const { code, stderr } = await space.run('run', 't', '--redis', `redis://:s3cret@127.0.0.1:${port}`);
  expect([code, stderr]).toEqual([1, expect.stringContaining(`Redis at redis://127.0.0.1:${port} cannot be used`)]);
  expect(stderr).not.toContain('s3cret');
  expect(existsSync(space.archive)).toBe(false);
});

test('without the optional packages, worker says what is missing', async () => {
  const { port } = await serve(() => {});
  const [root, copy] = [join(BIN, '../../..'), scratch()];
  for (const name of ['dist', 'package.json']) cpSync(join(root, name), join(copy, name), { recursive: true });
  mkdirSync(join(copy, 'node_modules'));
  const installed = realpathSync(join(root, 'node_modules'));
  for (const name of readdirSync(installed).filter((each) => !/^(ioredis|\..*)$/.test(each))) {
    symlinkSync(join(installed, name), join(copy, 'node_modules', name), 'junction');
  }
  const args = ['dist/cli/main.js', 'worker', '--redis', `redis://127.0.0.1:${port}`];
  const { status, stderr } = spawnSync(process.execPath, args, { cwd: copy, encoding: 'utf8', env: {} });
  expect([status, stderr]).toEqual([2, expect.stringContaining('optional package ioredis')]);
});
