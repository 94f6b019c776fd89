import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { onTestFinished } from 'vitest';
import { systemClock } from '../../src/system/clock.js';
import { scratch } from './cli.js';
import { send, serve } from './server.js';

/** A clock that runs as usual, and that a test can put forward. */
export function movableClock(start: string) {
  let ahead = Date.parse(start) - Date.now();
  return { ...systemClock, now: () => Date.now() + ahead, pass: (ms: number) => void (ahead += ms) };
}

/** A webhook, which answers with `state.status`. */
export async function webhook() {
  const [posts, state] = [[] as any[], { status: 200 }];
  const server = await serve(async (request, response) => {
    const body = JSON.parse(await text(request));
    if (state.status === 200) posts.push(body);
    send(response, state.status, 'ok');
  });
  const url = `${server.origin}/hooks/s3cret-token`;
  return {
    posts,
    state,
    url,
    env: { TOPICTRAIL_WEBHOOK: url },
    subjects: () => posts.map((post) => post.topictrail.subject),
  };
}

const unquoted = (mail: string) =>
  Buffer.from(
    mail.replaceAll('=\r\n', '').replace(/=([\dA-F]{2})/g, (_, hex) => String.fromCharCode(parseInt(hex, 16))),
    'latin1',
  ).toString();

/** An SMTP server on loopback, which takes mail from `ada` with this password. */
export async function mailServer(password = 'open #sesame') {
  const mails: { to: string[]; raw: string }[] = [];
  const server = new SMTPServer({
    logger: false,
    disableReverseLookup: true,
    onAuth: (auth, _session, done) =>
      auth.password === password ? done(null, { user: 'ada' }) : done(new Error(`${auth.password} is wrong`)),
    onData: (stream, { envelope }, done) =>
      void text(stream).then((raw) => {
        mails.push({ to: envelope.rcptTo.map(({ address }) => address), raw: unquoted(raw) });
        done();
      }),
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  const address = `127.0.0.1:${(server.server.address() as AddressInfo).port}`;
  const env = { TOPICTRAIL_SMTP_SERVER: address, TOPICTRAIL_SMTP_USER: 'ada', TOPICTRAIL_SMTP_PASSWORD: password };
  return { mails, address, env };
}

/** A SearXNG server that returns these URLs for the query `bees`, or fails with `state.status`. */
export async function engineOf(urls: string[]) {
  const state = { status: 200, urls };
  const server = await serve((request, response) => {
    const { pathname, searchParams } = new URL(request.url!, 'http://engine');
    const isFirst = (searchParams.get('pageno') ?? '1') === '1' && /^"bees"$/.test(searchParams.get('q') ?? '');
    const results = isFirst ? state.urls.map((url, i) => ({ url, title: `Hive ${i + 1}`, content: 'bees' })) : [];
    const body = JSON.stringify(pathname === '/config' ? { engines: [] } : { results, unresponsive_engines: [] });
    send(response, state.status, body, { 'content-type': 'application/json' });
  });
  return { ...server, state, source: { type: 'searxng', url: server.origin, requestsPerSecond: 1000 } };
}

const STAND_INS = {
  crontab: `if [ "$1" = -l ]; then
    [ -e "$HOME/locked" ] && { echo "permission denied" >&2; exit 1; }
    [ -e "$HOME/crontab" ] || { echo "no crontab for ada" >&2; exit 1; }
    /bin/cat "$HOME/crontab"
  else /bin/cat > "$HOME/crontab"; fi`,
  systemctl: `case $2 in enable) : > "$HOME/active";; disable) /bin/rm "$HOME/active";; is-active) [ -e "$HOME/active" ];; esac`,
  launchctl: `case "$1 $2" in bootstrap*) : > "$HOME/loaded";; bootout*) /bin/rm "$HOME/loaded";; *topictrail*) [ -e "$HOME/loaded" ];; esac`,
  schtasks: `case $1 in /Create) /bin/cp "$6" "$HOME/task.xml";; /Delete) /bin/rm "$HOME/task.xml";; /Query) [ -e "$HOME/task.xml" ];; esac`,
};

/** A home, and a PATH that holds only stand-ins for these schedulers' programs, so that no real one is touched. */
export function standIns(...programs: (keyof typeof STAND_INS)[]) {
  const home = scratch();
  mkdirSync(join(home, 'bin'));
  for (const name of programs)
    writeFileSync(join(home, 'bin', name), `#!/bin/sh\n${STAND_INS[name]}\n`, { mode: 0o755 });
  const env = { HOME: home, XDG_CONFIG_HOME: join(home, '.config'), PATH: join(home, 'bin') };
  return {
    home,
    env,
    read: (file: string, encoding: BufferEncoding = 'utf8') => readFileSync(join(home, file), encoding),
  };
}

/** A folder's name with all that a shell, cron, systemd or XML treats specially. */
export const AWKWARD = `Ada's "bees" & 100% $HOME \\% <é>;`;
