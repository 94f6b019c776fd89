import { describe, expect, it } from 'vitest';
import { shareMemory } from '../../src/fetch/allowance.js';
import { Memo } from '../../src/fetch/memo.js';
import { noReplyFrom } from '../../src/fetch/no-reply.js';
import { unblockedLookup } from '../../src/fetch/resolver.js';
import { client, coded, manualTimer } from '../support/fetch.js';
import { send, serve } from '../support/server.js';
import { steppedClock } from '../support/visit.js';

describe('name lookups', () => {
  const never = () => new Promise<string[]>(() => {});

  it('go round a system resolver that is stuck', async () => {
    const lookup = unblockedLookup(never, async () => ['127.0.0.1'], 1);
    expect(await Promise.all(['a.test', 'b.test', 'c.test'].map(lookup))).toEqual(Array(3).fill(['127.0.0.1']));
  });

  it('do not queue for the system when name servers are known to fail', async () => {
    const lookup = unblockedLookup(never, () => Promise.reject(coded('ESERVFAIL')), 1);
    await expect(lookup('lame.test')).rejects.toMatchObject({ code: 'EAI_AGAIN' });
  });

  it('leave it to the system to say that a name does not exist', async () => {
    let answer: (addresses: string[]) => void;
    const system = () => new Promise<string[]>((resolve) => (answer = resolve));
    function direct() {
      setImmediate(() => answer(['127.0.0.1']));
      return Promise.reject(coded('ENOTFOUND'));
    }
    expect(await unblockedLookup(system, direct, 1)('hosts-file.test')).toEqual(['127.0.0.1']);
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
    const timer = manualTimer();
    const own = allowance();
    function take(bytes: number) {
      const pause = own.take(bytes);
      if (pause) setImmediate(() => void timer.advance(3_600_000).then(() => hog.release()));
      return pause;
    }
    const reply = await client({ timer }).reply(origin, { timeout: 2000, allowance: { ...own, take } });
    expect(timer.now()).toBe(3_600_000);
    expect([reply.body.length, reply.truncated]).toEqual([5 * MB, undefined]);
  });
});

describe('a memo', () => {
  it('shares an answer, keeps it for its lifetime, and keeps no rejection', async () => {
    const clock = steppedClock();
    const memo = new Memo<number>(10_000, clock);
    let calls = 0;
    const get = (lifetime: number) => memo.get('key', async () => ({ value: ++calls, lifetime }));
    await expect(memo.get('key', () => Promise.reject(new Error('failed')))).rejects.toThrow('failed');
    expect(await Promise.all([get(0), get(0)])).toEqual([1, 1]);
    expect([await get(1000), await get(1000)]).toEqual([2, 2]);
    await clock.sleep(1001);
    expect(await get(1000)).toBe(3);
  });
});
