import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { runRound } from '../../src/rounds/collect/round.js';
import { BIN } from '../support/cli.js';
import { send, serve } from '../support/server.js';
import { article, watching } from '../support/site.js';

const PAGES = 400;

/** A site that stops answering once it has served `holdAt` pages, so that a round can be caught midway. */
async function bigSite(holdAt: number, padding = () => '') {
  const state = { served: 0, holdAt, reached: () => {} };
  const held = new Promise<void>((resolve) => (state.reached = resolve));
  const { origin } = await serve((request, response) => {
    if (!/^\/\d+$/.test(request.url!)) return send(response, 404);
    if (state.served >= state.holdAt) return state.reached();
    state.served += 1;
    send(response, 200, article(`bees, note ${request.url} ${padding()}`));
  });
  const t = watching(Array.from({ length: PAGES }, (_, n) => `${origin}/${n}`));
  return { state, held, t };
}

async function expectWhole({ state, t }: Awaited<ReturnType<typeof bigSite>>) {
  state.holdAt = Infinity;
  await t.ok('run', 't');
  expect(await t.seen('a')).toEqual(Array(PAGES).fill('match'));
  await t.ok('verify', 't');
}

test('a killed round resumes past a torn record, and downloads little again', async () => {
  const scene = await bigSite(300);
  const { t, state } = scene;
  const { child, done } = t.start('run', 't', '--label', 'a');
  await scene.held;

  expect(await t.run('run', 't')).toMatchObject({ code: 1, stderr: expect.stringContaining('already writing') });
  expect(await t.table('t', 'observations')).toEqual([]);
  child.kill('SIGKILL');
  await done;
  const warc = join(t.archive, 'warc', readdirSync(join(t.archive, 'warc'))[0]!);
  appendFileSync(warc, readFileSync(warc).subarray(0, 100));

  await expectWhole(scene);
  expect(state.served).toBeLessThanOrEqual(PAGES + 64 + 8);
  expect(gunzipSync(readFileSync(warc)).toString().endsWith('\r\n\r\n')).toBe(true);
});

test.skipIf(process.platform === 'win32')('Ctrl-C keeps what was collected', async () => {
  const scene = await bigSite(100);
  const { child, done } = scene.t.start('run', 't', '--label', 'a');
  await scene.held;
  child.kill('SIGINT');
  expect(await done).toMatchObject({ code: 1, stderr: expect.stringContaining('Run the same command') });
  await expectWhole(scene);
  expect(scene.state.served).toBeLessThanOrEqual(PAGES + 8);
});

test('an abort signal rejects with its reason and frees the topic', async () => {
  const scene = await bigSite(10);
  const controller = new AbortController();
  const running = runRound(scene.t.workspace, 't', { label: 'a', signal: controller.signal });
  await scene.held;
  controller.abort(new Error('enough'));
  await expect(running).rejects.toThrow('enough');
  await expectWhole(scene);
});

test.skipIf(process.platform === 'win32')('a full disk stops the round with advice, and loses nothing', async () => {
  const scene = await bigSite(Infinity, () => Array.from({ length: 300 }, () => crypto.randomUUID()).join(' '));
  const limited = ['-c', 'ulimit -f 4000; exec "$@"', 'sh', process.execPath, BIN, 'run', 't', '--label', 'a'];
  const child = spawn('sh', limited, { cwd: scene.t.dir });
  let said = '';
  child.stderr.on('data', (text) => (said += text));
  expect((await once(child, 'close'))[0]).toBe(1);
  expect(said).toMatch(/disk.* full/);
  expect(said).not.toContain('    at ');
  await expectWhole(scene);
});
