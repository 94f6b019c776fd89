import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { describe, expect, it, onTestFinished } from 'vitest';
import { listen } from '../support/fetch.js';
import { serve } from '../support/server.js';
import { answer, PROSE, redirect, resultOf, site, visitor } from '../support/visit.js';

const shell = (script: string) =>
  `<!doctype html><title>App</title><noscript>Enable JavaScript.</noscript><div id="root"></div><script>${script}</script>`;
const showing = (url: string) =>
  `fetch('${url}').then((reply) => reply.text()).then((text) => (root.textContent = text));`;

// The pages are our own, and CI machines often forbid Chromium's sandbox.
const env = {
  PATH: process.env.PATH,
  TOPICTRAIL_CHROMIUM: process.env.TOPICTRAIL_CHROMIUM,
  TOPICTRAIL_CHROMIUM_SANDBOX: 'off',
};

describe('rendering', () => {
  it('judges what the scripts show, and never what they failed to show', async () => {
    const { origin } = await site({
      '/robots.txt': 'User-agent: *\nDisallow: /private',
      '/with': '<div id="root"></div><script src="/old.js"></script>',
      '/old.js': redirect('/app.js'),
      '/app.js': answer(200, showing('/data'), { 'content-type': 'text/javascript' }),
      '/data': 'All about informetrics.',
      '/without': shell(`setTimeout(() => (root.textContent = '${PROSE}'), 300)`),
      '/shadow': shell(`root.attachShadow({ mode: 'open' }).innerHTML = '<p>informetrics</p>'`),
      '/barred': shell(`root.textContent = '${PROSE}'; ${showing('/private')}`),
      '/leaving': shell(`if (root) location.href = '/without'`),
      '/blank': shell('1'),
    });
    const { visit, result } = visitor({}, { env }, true);
    const first = await visit({ url: `${origin}/with` });
    expect(first).toMatchObject({
      verdict: { outcome: 'match' },
      document: { reader: 'chromium' },
      validators: undefined,
    });
    expect(first.others.map(({ url }) => url)).toContain(`${origin}/data`);
    const paths = ['/without', '/shadow', '/barred', '/leaving', '/blank'];
    const results = await Promise.all(paths.map((path) => result(origin + path)));
    expect(results).toEqual(['no-match', 'match', 'script-only', 'script-only', 'script-only']);
  });

  it('finds the soft 404s of a site that sends one shell for every path', async () => {
    const app = shell(
      `root.textContent = { '/real': 'On informetrics.', '/': 'Welcome home.' }[location.pathname] ?? 'Dim ' + location.pathname`,
    );
    const { origin } = await site({ '/*': app });
    const { result } = visitor({}, { env }, true);
    expect([await result(`${origin}/real`), await result(`${origin}/informetrics`)]).toEqual(['match', 'soft-404']);
  });

  it('lets nothing of a page past the address guard', async () => {
    let contacts = 0;
    const port = await listen(createServer(() => (contacts += 1)));
    const udp = createSocket('udp4', () => (contacts += 1)).bind(0, '127.0.0.1');
    onTestFinished(() => void udp.close());
    await once(udp, 'listening');
    const inside = `127.0.0.1:${port}`;
    const script = `root.innerHTML = 'informetrics <img src="http://${inside}/"><iframe src="http://${inside}/"></iframe><link rel="preconnect" href="http://${inside}">';
      fetch('http://${inside}/').catch(() => {});
      navigator.sendBeacon('http://${inside}/');
      new WebSocket('ws://${inside}/');
      new Worker(URL.createObjectURL(new Blob(["fetch('http://${inside}/'); new WebSocket('ws://${inside}/')"])));
      const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${udp.address().port}' }] });
      peer.createDataChannel('x');
      peer.setLocalDescription();`;
    // A proxy plays the public site, whose name does not resolve here.
    const outside = await serve((request, response) =>
      answer(200, request.url!.endsWith('.txt') ? '' : shell(script))(response, request),
    );
    const options = { env: { ...env, HTTP_PROXY: outside.origin, NO_PROXY: '127.0.0.1' }, lookup: async () => [] };
    expect([await visitor({ allowPrivate: false }, options, true).result('http://site.test/'), contacts]).toEqual([
      'match',
      0,
    ]);
  });

  it('gives up on a script that never ends', async () => {
    const { origin } = await site({ '/': shell('for (;;);') });
    const visit = await visitor({ timeout: 1000 }, { env }, true).visit({ url: `${origin}/` });
    expect([resultOf(visit), visit.verdict.detail]).toEqual([
      'script-only',
      'Chromium failed: the page does not respond',
    ]);
  });

  it('is refused at the start without a browser', () => {
    expect(() => visitor({}, { env: { TOPICTRAIL_CHROMIUM: 'no-such-file' } }, true)).toThrow('no Chromium was found');
  });
});
