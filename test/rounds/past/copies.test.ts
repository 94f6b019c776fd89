import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { runRound } from '../../../src/rounds/collect/round.js';
import { findCopies } from '../../../src/rounds/past/copies.js';
import { savePages } from '../../../src/rounds/past/save.js';
import { DAY } from '../../../src/system/duration.js';
import { page, send } from '../../support/server.js';
import { site } from '../../support/site.js';
import { webArchive, type Dialect } from '../../support/web-archive.js';
import { note, pastStudy } from './support.js';

test.each<Dialect>(['wayback', 'pywb'])(
  'the last capture that matches is the copy of a lost page (%s)',
  async (dialect) => {
    const web = await site({ '/a': 'bees of a', '/b': 'bees of b', '/c': 'bees of c', '/kept': 'bees' });
    const [a, b, c] = web.urls as [string, string, string];
    const errors = ['04', '05', '06', '07', '08'].map((month) => ({
      url: b,
      at: `2025${month}`,
      body: page('Not found', `Error ${month}`),
    }));
    const archive = await webArchive(dialect, [
      { url: a, at: '2020', body: note('bees of a') },
      { url: a, at: '2023', body: note('bees of a') },
      { url: a, at: '202505', body: note('cheap watches') },
      { url: a, at: '202506', status: 404, body: 'No' },
      { url: b, at: '2024', body: note('bees of b') },
      ...errors,
      { url: c, at: '2024', status: 404, body: 'No' },
    ]);
    const t = pastStudy(web.urls, [archive]);
    await runRound(t.workspace, 't');
    Object.assign(web.pages, { '/a': 404, '/b': 410, '/c': 404 });
    await t.clock.sleep(200 * DAY);
    await runRound(t.workspace, 't');
    expect((await t.rows('findings')).map(({ claim }) => claim)).not.toContain('copies');

    expect(await findCopies(t.workspace, 't')).toEqual({ lost: 3, found: 2, failed: 0 });
    const base = archive.origin + (dialect === 'wayback' ? '/web' : '/old');
    const copyOfA = `${base}/20230615120000/${a}`;
    expect((await t.rows('copies')).map(({ url, date, copy }) => [url, date?.slice(0, 10), copy])).toEqual([
      [a, '2023-06-15', copyOfA],
      [b, '2024-06-15', `${base}/20240615120000/${b}`],
      [c, undefined, null],
    ]);
    const finding = (await t.rows('findings')).find(({ claim }) => claim === 'copies');
    expect(finding.text).toBe('Of 3 lost pages, 2 can still be read in a web archive.');
    expect(new Set(archive.asked).size).toBe(archive.asked.length);
    const asked = archive.asked.length;
    expect(await findCopies(t.workspace, 't')).toEqual({ lost: 3, found: 2, failed: 0 });
    expect(archive.asked).toHaveLength(asked);
    if (dialect === 'pywb') return;
    expect((await t.ok('history', 't', a)).stdout).toContain(copyOfA);
    await t.ok('verify', 't');
  },
);

test('only live pages with no recent capture are saved, with the key, and within its limit', async () => {
  const web = await site({
    '/recent': 'bees 1',
    '/busy': 'bees 2',
    '/blocked': 'bees 3',
    '/late': 'bees 4',
    '/dead': 404,
  });
  const archive = await webArchive('wayback', [
    { url: web.urls[0]!, at: '20250220', body: note('bees') },
    { url: web.urls[1]!, at: '2020', body: note('bees') },
  ]);
  const sent: string[] = [];
  let checks = 0;
  archive.intercept = (request, response) => {
    const reply = (value: object) => send(response, 200, JSON.stringify(value));
    if (!request.url!.startsWith('/save')) return (expect(request.headers.authorization).toBeUndefined(), false);
    if (request.headers.authorization !== 'LOW access:secret') send(response, 401);
    else if (request.url === '/save/status/user') reply({ daily_captures: 98, daily_captures_limit: 100 });
    else if (request.url!.startsWith('/save/status/')) reply({ status: ++checks % 2 === 0 ? 'success' : 'pending' });
    else {
      void text(request).then((form) => {
        const { pathname } = new URL(new URLSearchParams(form).get('url')!);
        sent.push(pathname);
        if (sent.length === 1) reply({ status: 'error', status_ext: 'error:user-session-limit' });
        else if (pathname === '/blocked')
          reply({ status: 'error', status_ext: 'error:blocked-url', message: 'Blocked.' });
        else reply({ job_id: 'job' });
      });
    }
    return true;
  };
  const t = pastStudy(web.urls, [archive]);
  await runRound(t.workspace, 't');
  const withKey = (key?: string) => savePages({ ...t.workspace, env: { SAVE_PAGE_NOW_KEY: key } }, 't');
  await findCopies(t.workspace, 't');
  await expect(async () => withKey()).rejects.toThrow('SAVE_PAGE_NOW_KEY is not set');
  expect(archive.asked).toEqual([]);
  await expect(withKey('wrong:key')).rejects.toThrow('does not accept the key');

  expect(await withKey('access:secret')).toMatchObject({ saved: 1, refused: 1, recent: 1, left: 1 });
  expect(await withKey('access:secret')).toMatchObject({ saved: 1, refused: 1, recent: 2, left: 0 });
  expect(sent).toEqual(['/busy', '/busy', '/blocked', '/blocked', '/late']);
});
