import { expect, test } from 'vitest';
import { systemClock } from '../../../src/system/clock.js';
import { DAY, MINUTE } from '../../../src/system/duration.js';
import { LOOPBACK } from '../../support/cli.js';
import { attemptsIn, coordinate, hosts, isPage, redisServer, until, worker } from '../../support/cluster.js';
import { freePort } from '../../support/ports.js';
import { send, serve } from '../../support/server.js';
import { watching } from '../../support/site.js';

test('workers share the hosts, and ask for robots.txt and probes once a round however many batches there are', async () => {
  const redis = await redisServer();
  ['a', 'b'].forEach((name) => worker(redis.url, name));
  await redis.enlisted(2);
  const web = await hosts(2, 100);
  const space = watching(web.urls);
  expect((await coordinate(redis.url, space).done).outcomes.match).toBe(200);

  const asked = web.hits.map(({ host, path }) => host + path);
  expect(new Set(asked).size).toBe(asked.length);
  expect(new Set(web.hits.map(({ by }) => by))).toEqual(new Set(['a', 'b']));

  expect((await coordinate(redis.url, space, { label: 'r2' }).done).outcomes.match).toBe(200);
  expect(web.hits.filter(({ path }) => path === '/robots.txt')).toHaveLength(4);
  await space.ok('verify', 't');
});

test('topics that run at once keep their own settings, and take turns at a host', async () => {
  const redis = await redisServer();
  ['a', 'b'].forEach((name) => worker(redis.url, name));
  const web = await hosts(2, 3);
  const fetch = { ...LOOPBACK, hostDelay: '150ms' };
  const topics = [{ fetch }, { fetch, query: 'wasps' }, { fetch: { ...fetch, allowPrivate: false } }];
  const spaces = topics.map((topic) => watching(web.urls, topic));
  const [bees, wasps] = await Promise.all(spaces.map((space) => coordinate(redis.url, space).done));

  expect([bees!.outcomes.match, wasps!.outcomes['no-match']]).toEqual([6, 6]);
  expect(new Set(await spaces[2]!.seen('r1', 'reason'))).toEqual(new Set(['private-address']));
  expect(web.leastPause()).toBeGreaterThan(145);
});

test("a worker's memory of a failure spoils no second attempt", async () => {
  const redis = await redisServer();
  worker(redis.url, 'a');
  const web = await hosts(1, 2, (_, response) => web.hits.length === 1 && (send(response, 500), true));
  const space = watching(web.urls, { fetch: { ...LOOPBACK, secondAttempt: '1s' } });
  await coordinate(redis.url, space).done;
  expect(attemptsIn(space)[0]!.reason).toBe('robots-unavailable');
  expect(await space.seen('r1')).toEqual(['match', 'match']);
});

test('a long Retry-After holds when the host goes to another worker', async () => {
  const redis = await redisServer();
  const first = worker(redis.url, 'first');
  const web = await hosts(
    1,
    1,
    (hit, response) => isPage(hit) && (send(response, 429, '', { 'retry-after': '3600' }), true),
  );
  const space = watching(web.urls, { fetch: { ...LOOPBACK, secondAttempt: '2s' } });
  let handedOver;
  await coordinate(redis.url, space, {
    onProgress({ kind }) {
      if (kind === 'second-attempt') handedOver = first.stop().then(() => worker(redis.url, 'second'));
    },
  }).done;
  await handedOver;
  expect(attemptsIn(space).map(({ reason }) => reason)).toEqual(['throttled', 'throttled']);
  expect(web.hits.map(({ by, path }) => `${by} ${path}`)).toEqual(['first /robots.txt', 'first /0']);
});

test("visits are dated by the coordinator's clock", async () => {
  const redis = await redisServer();
  worker(redis.url, 'a');
  const web = await hosts(1, 50);
  const clock = { ...systemClock, now: () => Date.now() - 400 * DAY };
  const space = watching(web.urls, {}, { clock });
  await coordinate(redis.url, space).done;
  const attempts = attemptsIn(space);
  expect(attempts).toHaveLength(50);
  for (const { at } of attempts) expect(Math.abs(at - clock.now())).toBeLessThan(5 * MINUTE);
});

test.each(['resets', 'answers 502'])('a worker whose proxy %s makes no page inaccessible', async (fault) => {
  const redis = await redisServer();
  const proxy = await serve((request, response) => {
    if (request.url!.endsWith('/robots.txt')) send(response, 404);
    else if (fault === 'resets') request.socket.destroy();
    else send(response, 502);
  });
  worker(redis.url, 'cut-off', { env: { HTTP_PROXY: proxy.origin } });
  const web = await hosts(4, 12);
  const dead = `http://127.0.0.1:${await freePort()}/`;
  const space = watching([...web.urls, dead]);
  const round = coordinate(redis.url, space);
  await round.warned(/cannot reach hosts that this machine can/);
  worker(redis.url, 'sound');
  await round.done;

  expect(await space.seen('r1')).toEqual([...web.urls.map(() => 'match'), 'inaccessible']);
  expect(attemptsIn(space).flatMap(({ url, reason }) => (reason ? [[url, reason]] : []))).toEqual([
    [dead, 'refused'],
    [dead, 'refused'],
  ]);
});

test('an interrupted coordinator leaves its worker idle and nothing in Redis', async () => {
  const redis = await redisServer();
  const { messages, stop } = worker(redis.url, 'a');
  const stopping = new AbortController();
  const web = await hosts(2, 48, ({ path }) => path === '/1' && stopping.abort(new Error('Interrupted.')));
  const space = watching(web.urls, { fetch: { ...LOOPBACK, hostDelay: '300ms' } });
  await expect(coordinate(redis.url, space, { signal: stopping.signal }).done).rejects.toThrow('Interrupted.');
  await until(() => messages.at(-1)?.startsWith('Made '));
  expect(web.pageHits().length).toBeLessThan(web.urls.length);
  await stop();
  await until(async () => (await redis.keys()).length === 0);
});
