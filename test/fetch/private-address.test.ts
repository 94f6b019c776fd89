import { describe, expect, it } from 'vitest';
import { isPrivateAddress } from '../../src/http/private-address.js';
import { client } from '../support/fetch.js';
import { send, serve } from '../support/server.js';
import { visitor } from '../support/visit.js';

describe('the address guard', () => {
  it('knows the ranges that are not public', () => {
    const v4 = [
      '0.0.0.0',
      '10.1.2.3',
      '100.64.0.1',
      '127.9.9.9',
      '169.254.1.1',
      '172.31.0.1',
      '192.168.0.1',
      '224.0.0.1',
    ];
    const v6 = [
      '::',
      '::1',
      'fe80::1',
      'fd00::1',
      'fec0::1',
      '::7f00:1',
      '::ffff:10.0.0.1',
      '64:ff9b::a00:1',
      '2002:a00:1::',
    ];
    expect([...v4, ...v6].filter((address) => !isPrivateAddress(address))).toEqual([]);
    expect(['172.32.0.1', '2a00::1', '::ffff:172.32.0.1', '64:ff9b::ac20:1'].filter(isPrivateAddress)).toEqual([]);
  });

  it.each([
    '127.0.0.1',
    '127.1',
    '0x7f000001',
    '2130706433',
    '[::ffff:127.0.0.1]',
    'localhost',
    'resolves-to-loopback.test',
  ])('sends nothing to %s', async (host) => {
    const { port, asked } = await serve((_, response) => send(response, 200));
    expect(await visitor({ allowPrivate: false }).result(`http://${host}:${port}/`)).toBe('private-address');
    expect(asked).toEqual([]);
  });

  it('does not lend out a connection that was made with permission', async () => {
    const { port, asked } = await serve((_, response) => send(response, 200));
    const { get } = client();
    await get(`http://site.test:${port}/`);
    expect(await get(`http://site.test:${port}/`, { allowPrivate: false })).toMatchObject({
      reason: 'private-address',
    });
    expect(asked).toHaveLength(1);
  });

  it('holds at a later hop', async () => {
    const inside = await serve((_, response) => send(response, 200));
    // A proxy plays the public site, whose name does not resolve here.
    const outside = await serve((request, response) =>
      send(response, 302, '', { location: inside.origin + new URL(request.url!).pathname }),
    );
    const options = { env: { HTTP_PROXY: outside.origin, NO_PROXY: '127.0.0.1' }, lookup: async () => [] };
    const visit = await visitor({ allowPrivate: false }, options).visit({ url: 'http://site.test/a' });
    expect([visit.verdict.reason, visit.hops.length, inside.asked]).toEqual(['private-address', 1, []]);
  });
});
