import { spawn } from 'node:child_process';
import { on, once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { onTestFinished, vi } from 'vitest';
import { scratch } from '../../support/cli.js';
import { freePort } from '../../support/ports.js';
import { serve } from '../../support/server.js';

/** The little that the tests need of a browser, so that each test can run in both. */
export interface Tab {
  goto(url: string): Promise<unknown>;
  back(): Promise<unknown>;
  /** The value of an expression in the page. */
  value(expression: string): Promise<any>;
  /** Chooses an option of the form, submits it, and waits for the next page. */
  filter(name: string, value: string): Promise<unknown>;
  /** The page on A4. */
  pdf(): Promise<Buffer>;
}

export async function launchChromium() {
  const browser = await chromium.launch({
    executablePath: process.env.TOPICTRAIL_CHROMIUM ?? '/usr/bin/chromium',
    // Back must work as it does for users.
    ignoreDefaultArgs: ['--disable-back-forward-cache'],
    args: [
      '--disable-background-networking',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
  onTestFinished(() => browser.close());
  return browser;
}

async function chromiumTab(): Promise<Tab> {
  const page = await (await launchChromium()).newPage({ viewport: { width: 1100, height: 900 } });
  return {
    goto: (url) => page.goto(url),
    async back() {
      // A page that comes from the browser's memory fires no load event.
      await page.goBack({ waitUntil: 'commit' });
      await page.waitForFunction(`document.readyState === 'complete'`);
    },
    value: (expression) => page.evaluate(expression),
    async filter(name, value) {
      await page.selectOption(`[name=${name}]`, value);
      await page.click('button');
      await page.waitForURL(new RegExp(`${name}=${value}`));
    },
    pdf: () => page.pdf({ format: 'A4' }),
  };
}

/** Marionette, Firefox's own protocol, sends each message as its length, a colon and JSON. */
async function* messagesFrom(chunks: AsyncIterable<Buffer[]>) {
  let buffer = Buffer.alloc(0);
  for await (const [chunk] of chunks) {
    buffer = Buffer.concat([buffer, chunk!]);
    for (let colon = buffer.indexOf(':'); colon > 0; colon = buffer.indexOf(':')) {
      const end = colon + 1 + Number(buffer.toString('latin1', 0, colon));
      if (buffer.length < end) break;
      yield JSON.parse(buffer.toString('utf8', colon + 1, end));
      buffer = buffer.subarray(end);
    }
  }
}

/** Playwright drives only its own build of Firefox, and this is the system's. */
async function firefoxTab(): Promise<Tab> {
  const profile = scratch();
  const port = await freePort();
  // Whatever Firefox would fetch for itself ends here.
  const deadEnd = await serve((_, response) => response.destroy());
  const preferences = {
    'marionette.port': port,
    'network.dns.disabled': true,
    'network.proxy.type': 1,
    'network.proxy.failover_direct': false,
    'network.proxy.allow_bypass': false,
    'network.proxy.http': '127.0.0.1',
    'network.proxy.http_port': deadEnd.port,
    'network.proxy.ssl': '127.0.0.1',
    'network.proxy.ssl_port': deadEnd.port,
  };
  const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`);
  writeFileSync(join(profile, 'user.js'), lines.join(''));
  const env = { PATH: process.env.PATH, HOME: profile };
  const firefox = spawn('firefox-esr', ['--headless', '--marionette', '--profile', profile], { env, stdio: 'ignore' });
  onTestFinished(async () => {
    if (firefox.kill()) await once(firefox, 'exit');
  });

  async function connected() {
    const socket = connect(port, '127.0.0.1');
    await once(socket, 'connect');
    return socket.on('error', () => {});
  }
  const socket = await vi.waitFor(connected, { timeout: 200_000, interval: 500 });
  const messages = messagesFrom(on(socket, 'data'));
  await messages.next();
  async function send(command: string, parameters = {}) {
    const json = JSON.stringify([0, 1, `WebDriver:${command}`, parameters]);
    socket.write(`${Buffer.byteLength(json)}:${json}`);
    const [, , error, result] = (await messages.next()).value;
    if (error) throw new Error(error.message);
    return result?.value;
  }
  const value = (expression: string) => send('ExecuteScript', { script: `return ${expression}`, args: [] });
  async function click(selector: string) {
    const [id] = Object.values(await send('FindElement', { using: 'css selector', value: selector }));
    await send('ElementClick', { id });
  }
  await send('NewSession');
  return {
    goto: (url) => send('Navigate', { url }),
    back: () => send('Back'),
    value,
    async filter(name, option) {
      await click(`[name=${name}] [value=${option}]`);
      await click('button');
      await vi.waitUntil(() => value(`location.search.includes('${name}=${option}')`), 60_000);
    },
    pdf: async () => Buffer.from(await send('Print', { page: { width: 21, height: 29.7 } }), 'base64'),
  };
}

export const BROWSERS = { Chromium: chromiumTab, Firefox: firefoxTab };
