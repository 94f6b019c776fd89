// wabac.js is the engine of ReplayWeb.page. Its licence is the AGPL, so it is no dependency of ours: WABAC names the
// file dist/sw.js of the package @webrecorder/wabac.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { gzipSync } from 'node:zlib';
import { send, serve, type Handler } from '../support/server.js';
import { unzipped } from '../support/exchange.js';
import { article, site, watching } from '../support/site.js';

const ROUNDS = ['one', 'two', 'three'];

const LOADER = `<script type="module">
  await navigator.serviceWorker.register('/sw.js');
  const { active } = await navigator.serviceWorker.ready;
  navigator.serviceWorker.onmessage = ({ data }) => (document.title = data.error ?? data.msg_type);
  active.postMessage({ msg_type: 'addColl', name: 'study', file: { sourceUrl: location.origin + '/evidence.wacz' } });
</script>`;

const tagged =
  (body: string | Buffer, headers = {}): Handler =>
  (request, response) =>
    request.headers['if-none-match'] === '"1"'
      ? response.writeHead(304, { etag: '"1"' }).end()
      : send(response, 200, body, { etag: '"1"', ...headers });

function serveReplayer(wacz: Buffer) {
  return serve(({ url, headers }, response) => {
    if (url === '/sw.js')
      return send(response, 200, readFileSync(process.env.WABAC!), { 'content-type': 'text/javascript' });
    if (url !== '/evidence.wacz') return send(response, 200, LOADER);
    const [, from = 0, to] = /(\d+)-(\d*)/.exec(headers.range ?? '') ?? [];
    const part = wacz.subarray(Number(from), to ? Number(to) + 1 : undefined);
    const range = `bytes ${from}-${Number(from) + part.length - 1}/${wacz.length}`;
    send(response, headers.range ? 206 : 200, part, {
      'content-range': range,
      'content-length': part.length,
      'accept-ranges': 'bytes',
    });
  });
}

test('every page of every round replays, those that a 304 confirmed included', async () => {
  expect(process.env.WABAC, 'Set WABAC as .ci/run does').toBeDefined();
  const web = await site({
    '/tagged': tagged(article('tagged bees')),
    '/packed': tagged(gzipSync(article('packed bees')), { 'content-encoding': 'gzip' }),
    '/plain': 'plain bees',
  });
  const t = watching(web.urls);
  for (const label of ROUNDS) {
    if (label === 'three') web.pages['/plain'] = 'new bees';
    await t.ok('run', 't', '--label', label);
    // Replay tools tell captures apart by the second.
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
  const attempts = await t.table('t', 'attempts');
  expect(attempts.filter(({ status }) => status === 304)).toHaveLength(4);
  await t.ok('bundle', 't', '--evidence');
  const wacz = readFileSync(join(t.dir, 't-bundle', 'evidence.wacz'));
  const index = (await unzipped(wacz))['indexes/index.cdx']!.toString().split('\n');
  const replayer = await serveReplayer(wacz);
  await web.down();

  const browser = await chromium.launch({
    executablePath: process.env.TOPICTRAIL_CHROMIUM ?? '/usr/bin/chromium',
    args: [
      '--disable-background-networking',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
  onTestFinished(() => browser.close());
  const tab = await browser.newPage();
  await tab.goto(replayer.origin);
  await expect.poll(() => tab.title(), { timeout: 60_000 }).toBe('collAdded');
  for (const { round, url } of attempts) {
    const timestamp = index.filter((line) => line.includes(`"${url}"`))[ROUNDS.indexOf(round)]!.split(' ')[1];
    // A page is shown in a frame, as ReplayWeb.page does.
    await tab.setContent(`<iframe src="/w/study/${timestamp}mp_/${url}"></iframe>`);
    const shown = await tab.frameLocator('iframe').locator('body').textContent();
    const name = url.split('/').at(-1);
    expect
      .soft(shown, `${name} in round ${round}`)
      .toContain(round === 'three' && name === 'plain' ? 'new bees' : `${name} bees`);
  }
});
