import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { runRound } from '../../../src/rounds/collect/round.js';
import { periodsIn } from '../../../src/rounds/past/periods.js';
import { rejudge } from '../../../src/rounds/rejudge/rejudge.js';
import { nextDue } from '../../../src/workspace/due.js';
import { withStudy } from '../../../src/workspace/open-study.js';
import { listRounds } from '../../../src/archive/reader.js';
import { page, send, serve } from '../../support/server.js';
import { site } from '../../support/site.js';
import { webArchive, type Capture, type Dialect } from '../../support/web-archive.js';
import { note, pastStudy } from './support.js';

const BEES = note('bees');
const at = (path: string) => `http://a.example${path}`;

describe.each<Dialect>(['wayback', 'pywb'])('in the dialect of %s', (dialect) => {
  test('each period is judged by its own captures, or is unknown', async () => {
    const live = await serve((_, response) => send(response, 200, BEES));
    const wall = page('Just a moment...', 'Enable JavaScript and cookies to continue');
    const cases: Record<string, (Omit<Capture, 'url'> & { url?: string })[]> = {
      '/gap': [
        { at: '2018', body: BEES },
        { at: '2021', body: BEES },
      ],
      '/dies': [
        { at: '2018', body: BEES },
        { at: '2019', status: 404, body: 'No' },
        { at: '2020', status: 404, body: 'No' },
      ],
      '/busy': [
        { at: '2018', status: 503, body: 'Busy' },
        { at: '201812', body: BEES },
        { at: '2019', status: 429, body: 'Slow' },
      ],
      '/wall': [
        { at: '2018', body: wall },
        { at: '201801', body: BEES },
        { at: '2019', status: 403, body: wall },
        { at: '201901', status: 500, body: 'Oh' },
      ],
      '/secure': [
        { at: '2018', status: 301, location: 'https://www.a.example/secure' },
        { at: '20180615120002', url: 'https://www.a.example/secure', body: BEES },
        { at: '2019', status: 301, location: 'https://www.a.example/secure' },
      ],
      '/moves': [
        { at: '2018', status: 301, location: at('/new/moves') },
        { at: '201807', url: at('/new/moves'), body: note('bees that moved') },
        { at: '2019', status: 301, location: at('/new/moves') },
        { at: '2020', status: 302, location: `${live.origin}/moves` },
      ],
      '/Case': [
        { at: '2018', body: BEES },
        { at: '2019', url: at('/case'), status: 404, body: 'No' },
      ],
      '/soft': [
        { at: '2018', body: BEES },
        { at: '2019', body: page('Page not found', 'Sorry.') },
        { at: '2020', body: note('wasps') },
      ],
      '/essay': [
        { at: '2018', body: note('bees at home') },
        { at: '2019', status: 302, location: at('/') },
        { at: '2019', url: at('/'), body: page('Welcome', 'Our society welcomes friends of bees. '.repeat(20)) },
      ],
      '/cut': [{ at: '2018', body: note('wasps and'), headers: { 'x-archive-orig-content-length': '99999' } }],
      '/packed': [{ at: '2018', body: gzipSync(note('packed bees')), headers: { 'content-encoding': 'gzip' } }],
    };
    const captures = Object.entries(cases).flatMap(([path, all]) => all.map((each) => ({ url: at(path), ...each })));
    const archive = await webArchive(dialect, captures);
    const t = pastStudy(Object.keys(cases).map(at), [archive]);
    await t.backfill('2018', '2020');

    const none = 'no-capture';
    expect(await t.verdicts()).toEqual({
      [at('/gap')]: ['match', none, none],
      [at('/dies')]: ['match', 'not-found', 'not-found'],
      [at('/busy')]: ['match', 'throttled', none],
      [at('/wall')]: ['match', 'bot-wall', none],
      [at('/secure')]: ['match', none, none],
      [at('/moves')]: ['match', none, none],
      [at('/Case')]: ['match', none, none],
      [at('/soft')]: ['match', 'soft-404', 'no-match'],
      [at('/essay')]: ['match', 'redirect-to-home', none],
      [at('/cut')]: ['cut-off', none, none],
      [at('/packed')]: ['match', none, none],
    });
    expect(live.asked).toEqual([]);
    expect(new Set(archive.asked).size).toBe(archive.asked.length);
    expect((await t.rows('past-rounds')).map(({ round, captured, urls }) => `${round} ${captured}/${urls}`)).toEqual([
      '2018 11/11',
      '2019 5/11',
      '2020 2/11',
    ]);
    const secure = (await t.rows('observations')).find(({ url }) => url === at('/secure'));
    expect(secure.finalUrl).toBe('https://www.a.example/secure');
    expect(await t.rows('coverage')).toEqual([]);
    expect(await rejudge(t.workspace, 't')).toMatchObject({ verdicts: 0, readings: 0 });
    expect(await withStudy(t.workspace, 't', (open) => open.archive.verify().faults)).toEqual([]);
  });

  test("a site's listing finds pages long dead, with one download for each body", async () => {
    const years = ['2018', '2019', '2020'];
    const archive = await webArchive(dialect, [
      ...years.map((year) => ({ url: at('/'), at: year, body: note('bees and the society') })),
      ...years.flatMap((year) => ['/a', '/twin'].map((path) => ({ url: at(path), at: year, body: BEES }))),
      { url: 'http://a.example:80/old', at: '2018', body: note('old bees') },
      { url: at('/old?utm_source=feed'), at: '2019', status: 410, body: 'Gone' },
      { url: at('/never'), at: '2018', status: 404, body: 'No' },
      ...['/robots.txt', '/logo.png', '/calendar/1'].map((path) => ({ url: at(path), at: '2018', body: BEES })),
      { url: 'http://b.example/', at: '2018', body: BEES },
    ]);
    const t = pastStudy([], [archive], { sources: [{ type: 'crawl', urls: [at('/')], exclude: ['/calendar/'] }] });
    await t.backfill('2018', '2020');
    const always = ['match', 'match', 'match'];
    expect(await t.verdicts()).toEqual({
      [at('/')]: always,
      [at('/a')]: always,
      [at('/twin')]: always,
      [at('/old')]: ['match', 'gone', 'no-capture'],
    });
    expect(archive.downloads()).toHaveLength(4);
    expect(archive.lookUps().filter((asked) => !asked.includes('matchType=host'))).toEqual([]);
    expect(t.progress.find(({ kind }) => kind === 'estimate')).toMatchObject({ urls: 4 });

    const folder = join(t.archive, 'warc');
    const evidence = gunzipSync(readFileSync(join(folder, readdirSync(folder)[0]!))).toString();
    const prefix = dialect === 'wayback' ? '/web' : '/old';
    expect(evidence).toContain(`WARC-Source-URI: ${archive.origin}${prefix}/20200615120000/${at('/twin')}\r\n`);
    expect(evidence).toContain(`WARC-Date: 2020-06-15T12:00:00.000Z\r\nWARC-Target-URI: ${at('/twin')}`);
  });

  test('work that is stopped at any request goes on without asking twice', async () => {
    const urls = ['/a', '/b', '/c'].map(at);
    const captures = urls.flatMap((url) =>
      ['201801', '201802', '201803', '201804', '2019', '201907'].map((when) => ({
        url,
        at: when,
        body: note(`bees of ${url} ${when}`),
      })),
    );
    const archive = await webArchive(dialect, captures);
    const t = pastStudy(urls, [archive]);
    let stops = 0;
    for (let isDone = false; !isDone;) {
      const stop = new AbortController();
      const before = archive.asked.length;
      // The clock is asked to wait before each request.
      const sleep = t.clock.sleep.bind(t.clock);
      t.clock.sleep = (ms, signal) => {
        if (archive.asked.length > before) stop.abort(new Error('stopped'));
        return sleep(ms, signal);
      };
      const onProgress = () => archive.asked.length > before && stop.abort(new Error('stopped'));
      isDone = await t.backfill('2018', '2019', { signal: stop.signal, onProgress }).then(
        () => true,
        (error: Error) => {
          expect(error.message).toBe('stopped');
          return false;
        },
      );
      t.clock.sleep = sleep;
      stops += 1;
    }
    expect(stops).toBeGreaterThan(8);
    expect(new Set(archive.asked).size).toBe(archive.asked.length);
    expect(Object.values(await t.verdicts()).flat()).toEqual(Array(6).fill('match'));
    const asked = archive.asked.length;
    expect(await t.backfill('2018', '2019')).toEqual([]);
    expect(archive.asked).toHaveLength(asked);
  });
});

test('archives are tried in order, and a later one only for what the first lacks', async () => {
  const first = await webArchive('wayback', [
    { url: at('/a'), at: '2018', body: BEES },
    { url: at('/a'), at: '2019', body: BEES },
    { url: at('/b'), at: '2018', status: 503, body: 'Busy' },
  ]);
  const second = await webArchive(
    'pywb',
    ['2018', '2019'].flatMap((year) =>
      ['/a', '/b'].map((path) => ({ url: at(path), at: year, body: note(`${path} bees`) })),
    ),
  );
  const t = pastStudy([at('/a'), at('/b')], [first, second]);
  await t.backfill('2018', '2019');
  expect(Object.values(await t.verdicts()).flat()).toEqual(Array(4).fill('match'));
  expect(second.asked.filter((asked) => /(%2F|\/)a($|&)/.test(asked))).toEqual([]);
});

test('a misspelt collection makes no round, and says what to check', async () => {
  const archive = await webArchive('pywb', [{ url: at('/a'), at: '2018', body: BEES }]);
  const t = pastStudy([at('/a')], [{ setting: { type: 'pywb', url: `${archive.origin}/olf` } }]);
  await expect(t.backfill('2018', '2019')).rejects.toThrow('No capture from 2018 to 2019 was found for 1 URL');
  expect(t.warnings()).toEqual([expect.stringContaining('a misspelt collection looks empty')]);
  expect(listRounds(t.archive)).toEqual([]);
});

test('a sample is the same for a seed, and replaces the larger study that was interrupted', async () => {
  const urls = Array.from({ length: 12 }, (_, n) => at(`/${n}`));
  const archive = await webArchive(
    'pywb',
    urls.map((url) => ({ url, at: '2018', body: note(`bees of ${url}`) })),
  );
  async function sampled(seed: number, prepare?: (t: ReturnType<typeof pastStudy>) => Promise<unknown>) {
    const t = pastStudy(urls, [archive]);
    await prepare?.(t);
    await t.backfill('2018', '2018', { sample: 4, seed });
    expect(await t.rows('past-rounds')).toMatchObject([{ urls: 4, captured: 4, sampledFrom: 12, seed }]);
    return Object.keys(await t.verdicts()).sort();
  }
  const sample = await sampled(1);
  expect(archive.asked).toHaveLength(8);
  expect(await sampled(2)).not.toEqual(sample);
  const stop = new AbortController();
  const onProgress = (progress: any) => progress.kind === 'judging' && progress.done === 10 && stop.abort();
  expect(
    await sampled(1, (t) => t.backfill('2018', '2018', { signal: stop.signal, onProgress }).catch(() => {})),
  ).toEqual(sample);
});

test('survivors are shown but not counted, and a view gives the figures from before', async () => {
  const web = await site({ '/a': 'bees', '/b': 'bees and more', '/c': 'bees too' });
  const captures = web.urls.flatMap((url) =>
    ['2018', '2019'].map((year) => ({ url, at: year, body: note(`bees of ${url}`) })),
  );
  const archive = await webArchive('pywb', captures);
  const t = pastStudy(web.urls, [archive], { schedule: 'yearly' });
  await runRound(t.workspace, 't');
  web.pages['/b'] = 404;
  await t.clock.sleep(1e9);
  await runRound(t.workspace, 't');
  const everything = (view: object) =>
    withStudy(t.workspace, 't', async (open) => [
      open.study(view).digest(),
      ...(await Promise.all(
        ['observations', 'cohorts', 'findings', 'coverage', 'attempts', 'turnover'].map((table) => t.rows(table, view)),
      )),
    ]);
  const due = () => nextDue({ schedule: 'yearly', timeZone: 'UTC' }, listRounds(t.archive), t.clock.now());
  const before = { all: await everything({}), cohorts: await t.rows('cohorts'), due: due() };
  const asked = web.asked.length;

  t.define({ sources: [{ type: 'list', urls: web.urls.slice(2) }] });
  await t.backfill('2018', '2019');
  expect(web.asked).toHaveLength(asked);
  expect(await everything({ withoutPastRounds: true })).toEqual(before.all);
  expect(due()).toBe(before.due);
  const of2018 = (await t.rows('observations')).filter(({ round }) => round === '2018');
  expect(
    of2018
      .map(({ url, outcome, survivor, fate }) => [url, outcome, survivor, fate])
      .sort(([a], [b]) => a.localeCompare(b)),
  ).toEqual([
    [web.urls[0], 'match', true, null],
    [web.urls[1], 'match', true, null],
    [web.urls[2], 'match', false, 'trel'],
  ]);
  const firstCohort = async (view = {}) => (await t.rows('cohorts', view)).find(({ round }) => round === '2018').trel;
  expect([await firstCohort(), await firstCohort({ withSurvivors: true })]).toEqual([1, 3]);
  expect((await t.rows('findings')).find(({ claim }) => claim === 'captured').text).toContain(
    '2 URLs that only a later round found',
  );
});

test('between live rounds, what matched earlier is followed, and a year with a live round is skipped', async () => {
  const archive = await webArchive('pywb', [{ url: at('/a'), at: '2019', status: 404, body: 'No' }]);
  const t = pastStudy([], [archive], { sources: [] });
  t.write('old.csv', `round,url,outcome\n2018,${at('/a')},match\n2021,${at('/b')},match`);
  await t.ok('import', 't', 'old.csv');
  await t.backfill('2018', '2020', { survivors: false });
  expect(t.warnings()).toEqual([expect.stringContaining('no past round for 2018')]);
  expect(await t.verdicts()).toEqual({
    [at('/a')]: ['match', 'not-found', 'no-capture', 'not-checked'],
    [at('/b')]: ['match'],
  });
});

test('an unfinished backfill does not hold up a live round', async () => {
  const web = await site({ '/a': 'bees' });
  const archive = await webArchive('pywb', [{ url: web.urls[0]!, at: '2018', body: BEES }]);
  const t = pastStudy(web.urls, [archive]);
  archive.intercept = (request, response) => request.url!.includes('id_') && (send(response, 503), true);
  await expect(t.backfill('2018', '2018')).rejects.toThrow('is not working: HTTP 503');
  await runRound(t.workspace, 't');
  archive.intercept = () => false;
  await t.backfill('2018', '2018');
  expect(listRounds(t.archive).map(({ label }) => label)).toEqual(['2018', '2025-03-01']);
});

test("Arquivo's search by date gives each year its own URLs, and a better-archived year is no growth", async () => {
  const urls = Array.from({ length: 90 }, (_, n) => `http://site${n}.example/notes`);
  const day = (n: number) => `${String(1 + (n % 12)).padStart(2, '0')}10`;
  const captures = [
    ...urls.slice(0, 30).map((url, n) => ({ url, at: `2018${day(n)}`, body: BEES })),
    ...urls.slice(1).map((url, n) => ({ url, at: `2019${day(n)}`, body: BEES })),
  ];
  const arquivo = await webArchive('pywb', captures, '/wayback');
  arquivo.intercept = (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url!, arquivo.origin);
    if (pathname !== '/textsearch') return false;
    const hits = captures.filter(({ at: when }) => `${when}120000` >= query.get('from')! && when <= query.get('to')!);
    const offset = Number(query.get('offset'));
    const items = hits.slice(offset, Math.min(offset + 20, 50)).map(({ url }) => ({ originalURL: url }));
    send(response, 200, JSON.stringify({ estimated_nr_results: hits.length, response_items: items }));
    return true;
  };
  const t = pastStudy([], [{ setting: arquivo.setting }], {
    sources: [{ type: 'arquivo', url: arquivo.origin, cap: 50 }],
  });
  const rounds = await t.backfill('2018', '2019');
  expect(rounds.map(({ outcomes, searches }) => [outcomes.match, outcomes.unknown, searches[0]!.finished])).toEqual([
    [30, 0, true],
    [89, 1, true],
  ]);
  const claims = (await t.rows('findings')).map(({ claim }) => claim);
  expect(claims).toContain('captured');
  expect(claims).not.toContain('growth');
  expect((await t.rows('half-life')).filter(({ method, days }) => method === 'ntoulas' && days !== null)).toEqual([]);
  expect((await t.rows('turnover')).map(({ birthRate }) => birthRate)).toEqual([null, null]);
  expect((await t.rows('coverage')).filter(({ status }) => status === 'forgotten')).toEqual([]);
});

test('with gaps in the archive, the half-life has only an upper end', async () => {
  const urls = Array.from({ length: 80 }, (_, n) => `http://site${n}.example/notes`);
  const captures = urls.flatMap((url, n) => [
    { url, at: '2018', body: BEES },
    ...(n % 10 === 0 ? [] : [{ url, at: '2019', body: BEES }]),
    { url, at: '2020', ...(n % 8 === 0 ? { body: BEES } : { status: 404, body: 'No' }) },
  ]);
  const t = pastStudy(urls, [await webArchive('pywb', captures)]);
  await t.backfill('2018', '2020');
  const finding = (await t.rows('findings')).find(({ claim }) => claim === 'half-life');
  expect(finding).toMatchObject({ estimate: null, low: 0, high: expect.closeTo(730.5, 0) });
});

test('periods are whole years or months that have ended', () => {
  const now = Date.parse('2025-03-10');
  const labels = (range: Parameters<typeof periodsIn>[0]) => periodsIn(range, now).periods.map(({ label }) => label);
  expect(labels({ from: '2023' })).toEqual(['2023', '2024']);
  expect(labels({ from: '2024-12', to: '2025', every: 'monthly' })).toEqual(['2024-12', '2025-01', '2025-02']);
  expect(() => labels({ from: '2025' })).toThrow('has ended yet');
  expect(() => labels({ from: '2020', to: '2019' })).toThrow('comes before');
  expect(() => labels({ from: '2020-06' })).toThrow('the rounds are yearly');
  for (const from of ['20', '1066', '2020-13', 'soon'])
    expect(() => labels({ from, every: 'monthly' })).toThrow('cannot be');
});
