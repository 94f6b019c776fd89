import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { certificate } from '../support/certificates.js';
import { LOOPBACK, cli, scratch } from '../support/cli.js';
import { listen } from '../support/fetch.js';

test('an engine is reached through the tunnel of a proxy named in .env, if its certificate is trusted', async () => {
  const root = certificate('Root', { authority: true });
  const reply = JSON.stringify({ hitCount: 0, resultList: { result: [] } });
  const port = await listen(
    createSecureServer(certificate('engine.test', { issuer: root }), (_, response) => response.end(reply)),
  );
  const proxy = createServer().on('connect', (_, socket) => {
    const onward = connect(port, '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
    socket.on('error', () => onward.destroy()).pipe(onward.on('error', () => socket.destroy()));
    onward.pipe(socket);
  });
  const space = cli(scratch());
  space.topic('t', { query: 'bees', sources: [{ type: 'europepmc', url: 'https://engine.test' }], fetch: LOOPBACK });
  space.write('.env', `HTTPS_PROXY=http://127.0.0.1:${await listen(proxy)}`);
  const noProxy = { HTTPS_PROXY: '', https_proxy: '' };
  const preview = async (env: object) =>
    JSON.parse((await cli(space.dir, { ...noProxy, ...env }).run('preview', 't', '--json')).stdout);

  const trusted = await preview({ NODE_EXTRA_CA_CERTS: space.write('root.pem', root.cert) });
  expect(JSON.stringify(trusted)).toContain('"basis":"counted"');
  expect(JSON.stringify(await preview({ NODE_TLS_REJECT_UNAUTHORIZED: '0' }))).toContain('certificate');
});
