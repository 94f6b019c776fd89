import { createServer } from 'node:https';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { certificate } from '../support/certificates.js';
import { client, listen } from '../support/fetch.js';
import { serve } from '../support/server.js';
import { visitor } from '../support/visit.js';

const root = certificate('Root', { authority: true });
const middle = certificate('Middle', { authority: true, issuer: root });
const leaf = certificate('site.test', { issuer: middle });

async function secure({ key, cert }: { key: string; cert: string }) {
  return `https://site.test:${await listen(createServer({ key, cert }, (_, response) => response.end('informetrics')))}/`;
}

describe('TLS', () => {
  it('succeeds with a whole chain', async () => {
    const url = await secure({ key: leaf.key, cert: leaf.cert + middle.cert });
    expect(await visitor({}, { ca: root.cert }).result(url)).toBe('match');
  });

  it.each([
    ['CERT_HAS_EXPIRED', certificate('site.test', { issuer: root, days: -1 })],
    ['DEPTH_ZERO_SELF_SIGNED_CERT', certificate('site.test')],
    ['UNABLE_TO_VERIFY_LEAF_SIGNATURE', leaf],
    ['ERR_TLS_CERT_ALTNAME_INVALID', certificate('other.test', { issuer: root })],
  ])('leaves a page unknown on %s', async (code, served) => {
    const { verdict } = await visitor({}, { ca: root.cert }).visit({ url: await secure(served) });
    expect(verdict).toMatchObject({ outcome: 'unknown', reason: 'tls', detail: expect.stringContaining(code) });
  });

  it('names a server that does not speak it', async () => {
    const { port } = await serve(() => {});
    expect(await client().get(`https://site.test:${port}/`)).toMatchObject({ reason: 'tls' });
  });

  it('cannot be switched off by the environment', async () => {
    const url = await secure(certificate('site.test'));
    vi.stubEnv('NODE_TLS_REJECT_UNAUTHORIZED', '0');
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.spyOn(process, 'emitWarning').mockImplementationOnce(() => {});
    expect(await client().get(url)).toMatchObject({ reason: 'tls' });
  });
});
