import { describe, expect, test } from 'vitest';
import { seeded } from '../../../src/demo/random.js';
import { statusOf } from '../../../src/health/status.js';
import { DAY, HOUR, SECOND } from '../../../src/system/duration.js';
import { send, serve } from '../../support/server.js';
import { webArchive, type Dialect } from '../../support/web-archive.js';
import { note, pastStudy } from './support.js';

const URLS = ['a', 'b', 'c', 'd'].map((name) => `http://${name}.example/notes`);
const CAPTURES = URLS.flatMap((url) =>
  ['2018', '2019'].map((at) => ({ url, at, body: note(`bees of ${url} in ${at}`) })),
);
const ALL_MATCH = Object.fromEntries(URLS.map((url) => [url, ['match', 'match']]));

async function setUp(dialect: Dialect, urls = URLS) {
  const archive = await webArchive(dialect, CAPTURES);
  return { archive, t: pastStudy(urls, [archive]) };
}

test.each([
  ['wayback', 2.5 * SECOND, SECOND / 8],
  ['pywb', SECOND / 2, SECOND / 2],
] as const)("%s is asked within the archive's limits, and the time is told first", async (dialect, ...least) => {
  const { archive, t } = await setUp(dialect);
  const times: number[][] = [[], []];
  archive.intercept = (request) => {
    expect(t.progress).toContainEqual(expect.objectContaining({ kind: 'estimate', urls: 4 }));
    times[Number(request.url!.includes('id_'))]!.push(t.clock.now());
  };
  await t.backfill('2018', '2019');
  expect(times.map((all) => Math.min(...all.slice(1).map((time, n) => time - all[n]!)))).toEqual(least);
});

test("a site's listing that times out for recent years is asked for from the first year", async () => {
  const old = { url: 'http://a.example/old', at: '2005', body: note('bees long ago') };
  const archive = await webArchive('wayback', [...CAPTURES, old]);
  const t = pastStudy([], [archive], { sources: [{ type: 'crawl', urls: ['http://a.example/'] }] });
  archive.intercept = ({ url }, response) => url!.includes('from=2018') && (send(response, 504), true);
  await t.backfill('2018', '2019');
  expect(await t.verdicts()).toEqual({ [URLS[0]!]: ['match', 'match'] });
});

describe.each<Dialect>(['wayback', 'pywb'])('in the dialect of %s', (dialect) => {
  test.each([1, 2, 3])('throttling, errors and dropped connections change no verdict (seed %i)', async (seed) => {
    const { archive, t } = await setUp(dialect);
    const random = seeded(seed);
    let pausedUntil = 0;
    archive.intercept = (request, response) => {
      expect(t.clock.now()).toBeGreaterThanOrEqual(pausedUntil);
      const faults = [
        () => {
          pausedUntil = t.clock.now() + 30 * SECOND;
          send(response, 429, '', { 'retry-after': '30' });
        },
        () => send(response, 503, 'Busy'),
        () => request.socket.destroy(),
        () => response.writeHead(200, { 'content-length': '9999' }).write('[["urlkey"', () => request.socket.destroy()),
        () => send(response, 200, '<p>We are doing some maintenance.</p>'),
      ];
      const fault = faults[random.below(2 * faults.length)];
      fault?.();
      return fault;
    };
    await t.backfill('2018', '2019');
    expect(await t.verdicts()).toEqual(ALL_MATCH);
  });

  test('an archive that is down stops the work, and nothing is recorded as unknown', async () => {
    const { archive, t } = await setUp(dialect);
    archive.intercept = (request) => archive.asked.length > 6 && request.socket.destroy();
    await expect(t.backfill('2018', '2019')).rejects.toThrow('is not working');
    expect(await t.verdicts()).toEqual({});
    expect(statusOf(t.workspace, 't').notes).toEqual([expect.stringContaining('past round for 2018 is not finished')]);
    archive.intercept = () => false;
    await t.backfill('2018', '2019');
    expect(await t.verdicts()).toEqual(ALL_MATCH);
    expect(statusOf(t.workspace, 't').notes).toEqual([]);
  });

  test('a capture that always fails is unknown, and is tried again for a week', async () => {
    const { archive, t } = await setUp(dialect);
    const breaks = (pattern: RegExp) =>
      (archive.intercept = (request, response) => pattern.test(request.url!) && (send(response, 503), true));
    breaks(/2018\d+id_.*\/[ab]\.example/);
    expect((await t.backfill('2018', '2019')).map(({ failed }) => failed)).toEqual([2, 0]);
    breaks(/id_.*\/a\.example/);
    await t.backfill('2018', '2019');
    breaks(/^$/);
    await t.clock.sleep(8 * DAY);
    expect(await t.backfill('2018', '2019')).toEqual([]);
    expect(await t.verdicts()).toEqual({ ...ALL_MATCH, [URLS[0]!]: ['archive-failed', 'match'] });
  });

  test("the archive's own redirects are not followed out of it, or out of the period", async () => {
    const live = await serve((_, response) => send(response, 200, note('bees')));
    const { archive, t } = await setUp(dialect);
    const elsewhen = { 'memento-datetime': 'Sat, 01 Jan 2011 00:00:00 GMT' };
    archive.intercept = ({ url }, response) => {
      if (/2018\d+id_.*\/a\./.test(url!)) send(response, 302, '', { location: `${live.origin}/notes` });
      else if (/2018\d+id_.*\/b\./.test(url!)) send(response, 307, '', { location: url!.replace('2018', '2011') });
      else if (/2018\d+id_.*\/c\./.test(url!)) send(response, 200, note('bees'), elsewhen);
      else if (/2018\d+id_.*\/d\./.test(url!)) send(response, 200, note('bees. This URL has been excluded'));
      return response.headersSent;
    };
    await t.backfill('2018', '2018');
    expect(Object.values(await t.verdicts()).flat()).toEqual([
      'archive-failed',
      'no-capture',
      'no-capture',
      'no-capture',
    ]);
    expect([live.asked, archive.asked.filter((asked) => asked.includes('/2011'))]).toEqual([[], []]);
  });
});

test('a long pause stops the command, and the next one too', async () => {
  const { archive, t } = await setUp('wayback');
  archive.intercept = (_, response) => (send(response, 429, '', { 'retry-after': '3600' }), true);
  for (const _ of [1, 2]) await expect(t.backfill('2018', '2019')).rejects.toThrow('asks us to stay away');
  expect(archive.asked).toHaveLength(1);
  archive.intercept = () => false;
  await t.clock.sleep(HOUR);
  await t.backfill('2018', '2019');
  expect(await t.verdicts()).toEqual(ALL_MATCH);
});

test("the Wayback Machine's index may exclude a URL, repeat rows, and give a day 00", async () => {
  const { archive, t } = await setUp('wayback');
  const row = ['example,c)/notes', '20180000120000', 'http://c.example:80/notes', 'text/html', '200', 'ABC', '-'];
  archive.intercept = ({ url }, response) => {
    if (/cdx.*a\.example/.test(url!)) send(response, 403, 'AdministrativeAccessControlException: Blocked Site Error');
    else if (/cdx.*b\.example/.test(url!)) send(response, 200, 'RobotAccessControlException: Blocked By Robots');
    else if (/cdx.*c\.example/.test(url!)) {
      send(
        response,
        200,
        JSON.stringify([['urlkey', 'timestamp', 'original', 'mimetype', 'statuscode', 'digest', 'length'], row, row]),
      );
    } else if (url!.includes('20180000')) send(response, 302, '', { location: url!.replace('0000', '0615') });
    return response.headersSent;
  };
  await t.backfill('2018', '2018');
  expect(Object.values(await t.verdicts()).flat()).toEqual(['no-capture', 'no-capture', 'match', 'match']);
});

test('an index that refuses everyone is an error that names the setting', async () => {
  const { archive, t } = await setUp('pywb');
  archive.intercept = (_, response) => (send(response, 403, 'Forbidden'), true);
  await expect(t.backfill('2018', '2019')).rejects.toMatchObject({ advice: expect.stringContaining('"archives"') });
  expect(archive.asked).toHaveLength(1);
});

test('an address with a key in it is never sent', async () => {
  const { archive, t } = await setUp('pywb', [...URLS, 'http://a.example/feed?token=s3cr3t-of-mine']);
  await t.backfill('2018', '2018');
  expect(archive.asked.join()).not.toContain('s3cr3t');
});
