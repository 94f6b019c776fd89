import { execFileSync, spawn } from 'node:child_process';
import { cpSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { BIN, LOOPBACK, cli, scratch } from '../../support/cli.js';
import { coordinate, hosts, redisServer, until, worker } from '../../support/cluster.js';
import { watching } from '../../support/site.js';

const PASSWORD = 'p@ss/w0rd#1';

test('run waits for a worker, over TLS and with a password that nobody prints', async () => {
  const dir = scratch();
  const [key, cert] = [join(dir, 'key.pem'), join(dir, 'cert.pem')];
  const subject = ['-subj', '/CN=test', '-addext', 'subjectAltName=IP:127.0.0.1'];
  const kind = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-nodes'];
  execFileSync('openssl', ['req', '-x509', ...kind, ...subject, '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const tls = ['--tls-cert-file', cert, '--tls-key-file', key, '--tls-auth-clients', 'no', '--requirepass', PASSWORD];
  const { port } = await redisServer((free) => ['--port', '0', '--tls-port', `${free}`, ...tls]);
  const at = (password: string) => `rediss://:${encodeURIComponent(password)}@127.0.0.1:${port}`;

  const web = await hosts(1, 3);
  const space = watching(web.urls);
  const trusting = { NODE_EXTRA_CA_CERTS: cert };
  const run = cli(space.dir, trusting).start('run', 't', '--label', 'r1', '--redis', at(PASSWORD));
  const [wrong, untrusted] = await Promise.all([
    cli(dir, trusting).run('worker', '--redis', at('w0rd-that-is-wrong')),
    cli(dir).run('worker', '--redis', at(PASSWORD)),
  ]);
  expect([wrong.code, wrong.stderr]).toEqual([2, expect.stringContaining('did not accept the one given')]);
  expect([untrusted.code, untrusted.stderr]).toEqual([1, expect.stringContaining('NODE_EXTRA_CA_CERTS')]);

  await until(() => run.output.stderr.includes('No worker is available: waiting'));
  const env = { ...trusting, TOPICTRAIL_REDIS_PASSWORD: PASSWORD, TOPICTRAIL_CONTACT: 'w' };
  const helper = cli(dir, env).start('worker', '--redis', `rediss://127.0.0.1:${port}`);
  expect((await run.done).code).toBe(0);
  expect(await space.seen('r1')).toEqual(['match', 'match', 'match']);
  expect(new Set(web.hits.map(({ by }) => by))).toEqual(new Set(['w']));
  helper.child.kill('SIGINT');
  expect((await helper.done).code).toBe(0);
  expect(JSON.stringify([wrong, untrusted, run.output, helper.output])).not.toContain('w0rd');
});

test('SIGTERM stops a worker in the middle of a job, which it hands back', async () => {
  const redis = await redisServer();
  const leaving = cli(scratch(), { TOPICTRAIL_CONTACT: 'leaving' }).start('worker', '--redis', redis.url);
  // The page never comes.
  const web = await hosts(1, 3, ({ by, path }) => by === 'leaving' && path === '/1' && leaving.child.kill('SIGTERM'));
  const space = watching(web.urls, { fetch: { ...LOOPBACK, hostDelay: '10ms', timeout: '1h' } });
  const round = coordinate(redis.url, space);
  expect(await leaving.done).toMatchObject({ code: 0, stderr: expect.stringContaining('Stopped.') });
  expect(await redis.keys()).not.toContain('topictrail:workers');
  worker(redis.url, 'next');
  expect((await round.done).outcomes.match).toBe(3);
});

test('workers of another version, or with other readers, are refused with a message at both ends', async () => {
  const redis = await redisServer();
  const [root, copy] = [join(BIN, '../../..'), scratch()];
  cpSync(join(root, 'dist'), join(copy, 'dist'), { recursive: true });
  symlinkSync(realpathSync(join(root, 'node_modules')), join(copy, 'node_modules'));
  const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  writeFileSync(join(copy, 'package.json'), JSON.stringify({ ...manifest, version: '0.0.1' }));
  const old = spawn(process.execPath, ['dist/cli/main.js', 'worker', '--redis', redis.url], { cwd: copy });
  onTestFinished(() => void old.kill('SIGKILL'));
  let said = '';
  old.stderr.on('data', (text) => (said += text));
  const plain = worker(redis.url, 'plain');

  const readers = [{ name: 'hives', test: () => true, read: () => ({ text: 'wasps' }) }];
  const web = await hosts(1, 1);
  const round = coordinate(redis.url, watching(web.urls, { query: 'wasps' }, { readers }));
  const versions = `the worker runs topictrail 0.0.1, and the coordinator ${manifest.version}`;
  const lacking = "the worker's own readers (none) are not the coordinator's (hives)";
  await until(() => [versions, lacking, 'waiting'].every((words) => round.warnings.join().includes(words)));
  await until(() => said.includes(versions) && plain.messages.join().includes(lacking));
  expect(web.hits).toEqual([]);

  worker(redis.url, 'fit', { readers });
  await round.done;
  expect(new Set(web.hits.map(({ by }) => by))).toEqual(new Set(['fit']));
});

test("a user with rights to topictrail's keys alone is enough", async () => {
  const redis = await redisServer();
  const rights = ['on', '>secret', '~topictrail:*', '+@all', '-@dangerous'];
  await redis.ask((client) => client.call('ACL', 'SETUSER', 'topictrail', ...rights));
  const url = redis.url.replace('//', '//topictrail:secret@');
  worker(url, 'a');
  const web = await hosts(1, 2);
  expect((await coordinate(url, watching(web.urls)).done).outcomes.match).toBe(2);
});

test('run --due and retry use the workers too', async () => {
  const redis = await redisServer();
  worker(redis.url, 'a');
  const web = await hosts(1, 1, (_, response) => isDown && (response.writeHead(404).end(), true));
  const space = watching(web.urls, { schedule: 'yearly' });
  let isDown = true;
  await space.ok('run', '--due', '--redis', redis.url);
  isDown = false;
  expect((await space.ok('retry', 't', '--redis', redis.url)).stderr).toContain('1 match');
  expect(web.pageHits().map(({ by }) => by)).toEqual(['a', 'a', 'a']);
});

test('a Redis that may drop keys is refused', async () => {
  const redis = await redisServer(() => ['--maxmemory', '100mb', '--maxmemory-policy', 'allkeys-lru']);
  await expect(coordinate(redis.url, watching([])).done).rejects.toThrow('could drop jobs');
});
