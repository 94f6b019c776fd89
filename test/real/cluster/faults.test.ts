import { once } from 'node:events';
import { expect, test } from 'vitest';
import { LOOPBACK } from '../../support/cli.js';
import {
  attemptsIn,
  coordinate,
  coordinatorProcess,
  hosts,
  redisServer,
  until,
  worker,
  workerProcess,
} from '../../support/cluster.js';
import { watching } from '../../support/site.js';

const PAUSE = 150;
const PACED = { fetch: { ...LOOPBACK, hostDelay: `${PAUSE}ms` } };

/** Every URL matches, has one attempt on record, and no host was hurried. */
async function expectWhole(space: ReturnType<typeof watching>, web: Awaited<ReturnType<typeof hosts>>) {
  expect(await space.seen('r1')).toEqual(web.urls.map(() => 'match'));
  expect(
    attemptsIn(space)
      .map(({ url }) => url)
      .sort(),
  ).toEqual(web.urls.toSorted());
  expect(web.leastPause()).toBeGreaterThan(PAUSE - 5);
}

test("a killed worker's jobs are taken over, and nothing is left in Redis", async () => {
  const redis = await redisServer();
  const victim = workerProcess(redis.url, 'victim');
  const other = worker(redis.url, 'other');
  const web = await hosts(4, 6, ({ by, path }) => {
    if (by === 'victim' && path === '/2') victim.kill('SIGKILL');
  });
  await redis.enlisted(2);
  const space = watching(web.urls, PACED);
  const round = coordinate(redis.url, space);
  await round.done;

  expect(round.warnings.join()).toMatch(/is gone\. Taking back \d jobs?/);
  await expectWhole(space, web);
  await space.ok('verify', 't');
  await other.stop();
  await until(async () => (await redis.keys()).length === 0);
});

test('a frozen worker that wakes after the takeover sends no more requests for its old jobs', async () => {
  const redis = await redisServer();
  const sleeper = workerProcess(redis.url, 'sleeper');
  let isThawed = false;
  const web = await hosts(1, 16, ({ by, path }) => {
    if (by === 'sleeper' && path === '/1' && !isThawed) sleeper.kill('SIGSTOP');
    if (by === 'other' && path === '/3') isThawed = sleeper.kill('SIGCONT');
  });
  await redis.enlisted(1);
  const space = watching(web.urls, PACED);
  const round = coordinate(redis.url, space);
  await until(() => web.pageHits().length > 0);
  worker(redis.url, 'other');
  await round.done;

  await expectWhole(space, web);
  expect(web.pageHits().flatMap(({ by, path }) => (by === 'sleeper' ? path : []))).toEqual(['/0', '/1']);
  await redis.enlisted(2);
});

test('a killed coordinator is resumed at once, and its jobs neither overlap with the new ones nor count', async () => {
  const redis = await redisServer();
  const workers = [worker(redis.url, 'a'), worker(redis.url, 'b')];
  const web = await hosts(3, 12);
  const space = watching(web.urls, PACED);
  const first = coordinatorProcess(redis.url, space.dir);
  await until(() => web.pageHits().length >= 6);
  first.kill('SIGKILL');
  await once(first, 'exit');
  await coordinate(redis.url, space).done;

  await expectWhole(space, web);
  await Promise.all(workers.map(({ stop }) => stop()));
  await until(async () => (await redis.keys()).length === 0);
});

test.each(['with', 'without'])('a restart of Redis %s an old snapshot loses and repeats nothing', async (kind) => {
  const redis = await redisServer();
  const { messages } = worker(redis.url, 'a');
  worker(redis.url, 'b');
  let restarted: Promise<unknown> | undefined;
  const web = await hosts(3, 6, async ({ path }) => {
    if (kind === 'with' && path === '/1' && !restarted) await redis.ask((client) => client.save());
    if (path === '/3') await (restarted ??= redis.restart());
  });
  const space = watching(web.urls, PACED);
  const round = coordinate(redis.url, space);
  await round.done;

  expect(round.warnings.join()).toContain(`Lost the connection to ${redis.url}`);
  expect(messages.join()).toContain(`Lost the connection to ${redis.url}`);
  await expectWhole(space, web);
});
