import { describe, expect, it } from 'vitest';
import { coded, manualTimer } from '../support/fetch.js';
import { serve } from '../support/server.js';
import {
  answer,
  article,
  PATH,
  redirect,
  resultOf,
  site,
  steppedClock,
  visitor,
  type Answer,
} from '../support/visit.js';

const pages = (origin: string, count: number) => Array.from({ length: count }, (_, n) => `${origin}/page/${n}`);
const numbered =
  (reply: Answer): Answer =>
  (response, request) =>
    (/\d$/.test(request.url!) ? reply : answer(404))(response, request);

const HOST = '127.0.0.1';

async function inSeries(urls: string[], result: (url: string) => Promise<string>) {
  const results = [];
  for (const url of urls) results.push(await result(url));
  return results;
}

describe('the pause', () => {
  it('is kept before robots.txt, redirects and made-up addresses alike', async () => {
    const clock = steppedClock();
    const { origin } = await site({ '/a': redirect('/a/'), '/a/': article() });
    const made = visitor({ hostDelay: 1000 }, { clock });
    const visit = await made.visit({ url: `${origin}/a` });
    const times = [...visit.others, visit.reply!].map(({ at }) => at - clock.start).sort((a, b) => a - b);
    expect([times, made.paceOf(HOST).readyAt - clock.start]).toEqual([[0, 1000, 2000, 3000], 4000]);
  });

  it.each([
    ['2.5', 2500],
    ['0.1', 1000],
    ['86400', 60_000],
  ])('under Crawl-delay %s is %i ms', async (delay, pause) => {
    const clock = steppedClock();
    const { origin } = await site({ '/robots.txt': `User-agent: *\nCrawl-delay: ${delay}` });
    const made = visitor({ hostDelay: 1000 }, { clock });
    const visit = await made.visit({ url: origin + PATH });
    expect([visit.reply!.at - clock.start, made.paceOf(HOST).readyAt - visit.at]).toEqual([pause, pause]);
  });

  it('of one host does not delay another', async () => {
    const clock = steppedClock();
    const { port } = await site({ '/robots.txt': answer(500) });
    const { result } = visitor({ hostDelay: 1000 }, { clock });
    await inSeries([`http://one.test:${port}/`, `http://two.test:${port}/`], result);
    expect(clock.now()).toBe(clock.start);
  });

  it('that another process owes is kept', async () => {
    const clock = steppedClock();
    const made = visitor({}, { clock });
    made.paceOf(HOST).adopt({ wait: 700, hold: 0 });
    const visit = await made.visit({ url: (await site({})).origin });
    expect(visit.others[0]!.at).toBe(clock.start + 700);
  });
});

describe('throttling', () => {
  it('that another process met is not waited for', async () => {
    const clock = steppedClock();
    const { origin, asked } = await site({});
    const made = visitor({}, { clock });
    made.paceOf(HOST).adopt({ wait: 0, hold: 3_600_000 });
    const visit = await made.visit({ url: origin });
    expect([resultOf(visit), visit.at, asked]).toEqual(['throttled', clock.start, []]);
  });

  it('pauses the host, and every page is read in the end', async () => {
    const clock = steppedClock();
    let [served, closedUntil] = [0, 0];
    const limited: Answer = (response, request) => {
      if (clock.now() >= closedUntil && ++served % 6 === 0) closedUntil = clock.now() + 2000;
      (clock.now() < closedUntil ? answer(429, '', { 'retry-after': '2' }) : answer(200, article()))(response, request);
    };
    const { origin } = await site({ '/page/*': numbered(limited) });
    const { result } = visitor({}, { clock });
    const urls = pages(origin, 20);
    const results = await Promise.all([0, 1, 2, 3].map((n) => inSeries(urls.slice(5 * n, 5 * n + 5), result)));
    expect(results.flat()).toEqual(Array(20).fill('match'));
  });

  it("reads a date in Retry-After against the server's own clock", async () => {
    const clock = steppedClock();
    const dates = { date: 'Mon, 01 Jan 2001 00:00:00 GMT', 'retry-after': 'Mon, 01 Jan 2001 00:02:00 GMT' };
    const { origin } = await site({ [PATH]: answer(429, '', dates) });
    const made = visitor({}, { clock });
    const visit = await made.visit({ url: origin + PATH });
    expect([resultOf(visit), visit.at, made.paceOf(HOST).readyAt]).toEqual([
      'throttled',
      clock.start,
      clock.start + 120_000,
    ]);
  });

  it('for a day fails the host at once, and holds up nothing', async () => {
    const clock = steppedClock();
    const { origin, asked } = await site({ '/page/*': answer(429, '', { 'retry-after': '86400' }) });
    const made = visitor({}, { clock });
    expect(await inSeries(pages(origin, 5), made.result)).toEqual(Array(5).fill('throttled'));
    expect([made.paceOf(HOST).readyAt, asked.length]).toEqual([clock.start, 2]);
  });

  it('without end is not met with a request for every page', async () => {
    const { origin, asked } = await site({ '/page/*': answer(429) });
    const results = await inSeries(pages(origin, 100), visitor({}, { clock: steppedClock() }).result);
    expect([new Set(results), asked.length]).toEqual([new Set(['throttled']), 11]);
  });
});

describe('a host that does not answer', () => {
  /** Lets the time-out pass once `first` requests are hanging, and again for each further one. */
  function silence(first = 1) {
    const timer = manualTimer();
    let hanging = 0;
    return { timer, hang: () => void (++hanging >= first && timer.advance(30_000)) };
  }

  it('costs two timeouts however many pages it has, and is asked again for the second attempt', async () => {
    const clock = steppedClock();
    const { timer, hang } = silence();
    let alive = false;
    const { origin, asked } = await serve((request, response) =>
      alive ? numbered(answer(200, article()))(response, request) : hang(),
    );
    const { result } = visitor({}, { clock, timer });
    expect([new Set(await inSeries(pages(origin, 200), result)), asked]).toEqual([
      new Set(['no-answer']),
      ['/robots.txt', '/'],
    ]);
    alive = true;
    await clock.sleep(300_000);
    expect(await result(`${origin}/page/1`)).toBe('match');
  });

  it('midway is noticed', async () => {
    const { timer, hang } = silence(3);
    const { origin, asked } = await site({ '/robots.txt': answer(404), '/*': hang });
    const { result } = visitor({}, { timer });
    await Promise.all(pages(origin, 3).map(result));
    expect([new Set(await inSeries(pages(origin, 200), result)), asked.length]).toEqual([new Set(['no-answer']), 5]);
  });

  it('for some pages is not condemned for the others', async () => {
    const { timer, hang } = silence(4);
    const { origin } = await site({ '/page/*': hang, [PATH]: article() });
    const { result } = visitor({}, { timer });
    expect(await Promise.all(pages(origin, 4).map(result))).toEqual(Array(4).fill('no-answer'));
    expect(await result(origin + PATH)).toBe('match');
  });

  it('is inaccessible, though its robots.txt cannot be read either', async () => {
    const { origin, down } = await site({});
    await down();
    expect((await visitor().visit({ url: origin })).verdict).toMatchObject({
      outcome: 'inaccessible',
      reason: 'refused',
    });
  });
});

describe('our own network', () => {
  it('when it fails leaves pages unknown, and is tried afresh', async () => {
    const { port } = await site({ [PATH]: article() });
    let working = false;
    const { result } = visitor(
      {},
      { lookup: async () => (working ? ['127.0.0.1'] : Promise.reject(coded('ENETUNREACH'))) },
    );
    expect(await result(`http://site.test:${port}${PATH}`)).toBe('our-network');
    working = true;
    expect(await result(`http://site.test:${port}${PATH}`)).toBe('match');
  });

  it('is tested by asking an origin for any answer at all', async () => {
    const { origin, down, up } = await site({ '/*': answer(500) });
    const made = visitor({ allowPrivate: false });
    expect([await made.reach(origin), await made.reach(origin, { allowPrivate: false })]).toEqual([true, false]);
    await down();
    expect(await made.reach(origin)).toBe(false);
    await up();
    expect(await made.reach(origin)).toBe(true);
  });
});

describe('a visit', () => {
  it('rejects when aborted', async () => {
    const stop = new AbortController();
    const { origin } = await site({ [PATH]: () => stop.abort(new Error('stop')) });
    await expect(visitor({}, { signal: stop.signal }).result(origin + PATH)).rejects.toThrow('stop');
  });

  it('turns a fault of ours into an unknown', async () => {
    expect(await visitor().result('no address')).toBe('internal-error');
  });
});
