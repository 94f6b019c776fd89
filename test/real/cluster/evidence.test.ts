import { randomBytes } from 'node:crypto';
import { Redis } from 'ioredis';
import { expect, onTestFinished, test } from 'vitest';
import { parseAddress } from '../../../src/cluster/address.js';
import { workerInfo } from '../../../src/cluster/member-info.js';
import type { Job } from '../../../src/cluster/job.js';
import { KEYS } from '../../../src/cluster/keys.js';
import { Membership, timingFor } from '../../../src/cluster/membership.js';
import { MessageSender } from '../../../src/cluster/worker/message-sender.js';
import { LOOPBACK } from '../../support/cli.js';
import {
  TAKEOVER,
  attemptsIn,
  coordinate,
  coordinatorProcess,
  hosts,
  isPage,
  redisServer,
  until,
  worker,
} from '../../support/cluster.js';
import { send } from '../../support/server.js';
import { watching } from '../../support/site.js';

const MB = 1_000_000;
const peakOf = async (redis: Redis) => Number(/used_memory_peak:(\d+)/.exec(await redis.info('memory'))![1]);

test('a body of 100 MB reaches the archive through a Redis that never holds half of it', async () => {
  const redis = await redisServer();
  // Digesting and packing so much holds up this process, in which both ends run.
  const takeover = 60_000;
  worker(redis.url, 'a', {}, takeover);
  await redis.enlisted(1);
  const body = randomBytes(100 * MB);
  const headers = { 'content-type': 'application/octet-stream' };
  const web = await hosts(1, 1, (hit, response) => isPage(hit) && (send(response, 200, body, headers), true));
  const space = watching(web.urls, { fetch: { ...LOOPBACK, timeout: '60s' } });
  await coordinate(redis.url, space, {}, takeover).done;

  expect(await space.seen('r1', 'reason')).toEqual(['unsupported-type']);
  await space.ok('verify', 't');
  expect(await redis.ask(peakOf)).toBeLessThan(50 * MB);
});

test('a dead coordinator stops its workers, and leaves a bounded inbox that expires', async () => {
  const redis = await redisServer();
  const { messages } = worker(redis.url, 'a');
  const body = Buffer.from(`<html><body>bees<!--${'x'.repeat(2 * MB)}--></body></html>`);
  const web = await hosts(2, 48, (hit, response) => {
    coordinator.kill('SIGKILL');
    return isPage(hit) && (send(response, 200, body), true);
  });
  const coordinator = coordinatorProcess(redis.url, watching(web.urls).dir);
  await until(() => messages.at(-1)?.startsWith('Made '));

  expect(web.pageHits().length).toBeLessThan(48);
  expect(await redis.ask(peakOf)).toBeLessThan(50 * MB);
  await until(async () => (await redis.keys()).every((key) => key === KEYS.members('workers')));
});

test('a visit without evidence is not stored, and the coordinator makes it again', async () => {
  const redis = await redisServer();
  const web = await hosts(1, 1);
  const space = watching(web.urls);
  const stopping = new AbortController();
  const connection = new Redis(redis.port, '127.0.0.1', { maxRetriesPerRequest: null });
  const info = await workerInfo(space.workspace, 1);
  const member = { address: parseAddress(redis.url, {}), info, timing: timingFor(TAKEOVER), warn() {} };
  const faulty = new Membership(connection, { ...member, role: 'workers', signal: stopping.signal }).run(
    async (membership) => {
      async function misreport(job: Job) {
        const sender = new MessageSender(membership, job.coordinator, membership.signal);
        const url = job.requests[0]!.url;
        const verdict = { outcome: 'no-match' } as const;
        await sender.send({
          job: job.id,
          visit: { url, finalUrl: url, at: Date.now(), verdict, hops: [], others: [] },
        });
        await sender.send({ job: job.id });
      }
      await membership.consume(KEYS.jobs(membership.id), (item) => void misreport(JSON.parse(String(item))));
    },
    undefined,
  );
  onTestFinished(() => (stopping.abort(), faulty));

  const round = coordinate(redis.url, space);
  await round.warned(/sent a verdict without its evidence, which was not stored/);
  await round.done;
  expect(attemptsIn(space).map(({ outcome }) => outcome)).toEqual(['match']);
});
