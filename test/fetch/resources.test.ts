import { describe, expect, it } from 'vitest';
import { shareMemory } from '../../src/fetch/allowance.js';
import { Cache } from '../../src/fetch/cache.js';
import { noReplyFrom } from '../../src/fetch/no-reply.js';
import { unblockedLookup } from '../../src/fetch/resolver.js';
import { client, coded } from '../support/fetch.js';
import { send, serve } from '../support/server.js';

describe('name lookups', () => {
  const never = () => new Promise<string[]>(() => {});

  it('go round a system resolver that is stuck', async () => {
    const lookup = unblockedLookup(never, async () => ['127.0.0.1'], 1);
    expect(await Promise.all(['a.test', 'b.test', 'c.test'].map(lookup))).toEqual(Array(3).fill(['127.0.0.1']));
  });

  it('do not queue for the system when name servers are known to fail', async () => {
    const lookup = unblockedLookup(never, () => Promise.reject(coded('ESERVFAIL')), 1);
    await expect(lookup('lame.test')).rejects.toMatchObject({ reason: 'our-network' });
  });

  it('leave it to the system to say that a name does not exist', async () => {
    const slow = () => new Promise<string[]>((resolve) => setTimeout(resolve, 30, ['127.0.0.1']));
    expect(await unblockedLookup(slow, () => Promise.reject(coded('ENOTFOUND')), 1)('hosts-file.test')).toEqual([
      '127.0.0.1',
    ]);
  });

  it('do not blame us for a dead host that also has an IPv6 address', () => {
    expect(noReplyFrom(new AggregateError([coded('ENETUNREACH'), coded('ECONNREFUSED')])).reason).toBe('refused');
    expect(noReplyFrom(new AggregateError([coded('ENETUNREACH'), coded('ENETUNREACH')])).reason).toBe('our-network');
  });
});

describe('memory', () => {
  const MB = 1024 * 1024;

  it('lets one body overdraw, makes other large ones wait, and lets a modest one by', async () => {
    const allowance = shareMemory(MB);
    const [first, second, small] = [allowance(), allowance(), allowance()];
    expect(first.take(5 * MB)).toBeUndefined();
    const pause = second.take(5 * MB);
    expect([pause, small.take(MB)]).toEqual([expect.any(Promise), undefined]);
    first.release();
    await pause;
    expect(second.take(MB)).toBeUndefined();
  });

  it('does not count a wait for memory against the server', async () => {
    const { origin } = await serve((_, response) => send(response, 200, 'x'.repeat(5 * MB)));
    const allowance = shareMemory(MB);
    const hog = allowance();
    void hog.take(5 * MB);
    setTimeout(() => hog.release(), 2500);
    const reply = await client().reply(origin, { timeout: 2000, allowance: allowance() });
    expect([reply.body.length, reply.truncated]).toEqual([5 * MB, undefined]);
  });

  it('in a cache goes to what was used last', () => {
    const cache = new Cache<number>(10);
    cache.set('a', 1, 4);
    cache.set('b', 2, 4);
    cache.get('a');
    cache.set('c', 3, 4);
    expect(['a', 'b', 'c'].map((key) => cache.get(key))).toEqual([1, undefined, 3]);
  });
});
