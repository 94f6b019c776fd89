import dns from 'node:dns';
import { isIPv6 } from 'node:net';
import { promisify } from 'node:util';
import pLimit from 'p-limit';
import type { Clock } from '../system/clock.js';
import { MINUTE, SECOND } from '../system/duration.js';
import { errorCode } from '../system/errors.js';
import { systemTimer } from '../system/timer.js';
import { Memo } from './memo.js';
import { NoReplyError } from './no-reply.js';

/** Gives a host name's IP addresses, or rejects with an error whose code is Node's, such as `ENOTFOUND`. */
export type Lookup = (hostname: string) => Promise<readonly string[]>;

const LONGEST_LOOKUP = MINUTE;

const systemLookup: Lookup = async (hostname) =>
  (await promisify(dns.lookup)(hostname, { all: true })).map(({ address }) => address);

async function directLookup(hostname: string): Promise<readonly string[]> {
  const resolver = new dns.promises.Resolver({ timeout: 3 * SECOND, tries: 2 });
  return resolver.resolve4(hostname);
}

/**
 * The system's resolver knows the hosts file and VPNs, but Node runs only two of its lookups at a time, so a few dead
 * name servers would hold up every host. A name that has waited for `headStart` is also put to DNS directly.
 */
export function unblockedLookup(
  system = systemLookup,
  direct = directLookup,
  headStart = SECOND,
  timer = systemTimer,
): Lookup {
  const inTurn = pLimit(2);
  let directWorks = false;
  return (hostname) => {
    let settled = false;
    const cancels: (() => void)[] = [];
    return new Promise<readonly string[]>((resolve, reject) => {
      const giveUp = (): void => reject(Object.assign(new Error('No name server answered.'), { code: 'EAI_AGAIN' }));
      async function askDirectly(): Promise<void> {
        try {
          resolve(await direct(hostname));
          directWorks = true;
        } catch (error) {
          // Only the system may say that a name does not exist, and a firewall may let only the system ask.
          if (errorCode(error) === 'ESERVFAIL' || (errorCode(error) === 'ETIMEOUT' && directWorks)) giveUp();
        }
      }
      cancels.push(timer.after(headStart, () => void askDirectly()));
      cancels.push(timer.after(LONGEST_LOOKUP, giveUp, { keepsAlive: false }));
      void inTurn(() => (settled ? undefined : system(hostname).then(resolve, reject)));
    }).finally(() => {
      settled = true;
      for (const cancel of cancels) cancel();
    });
  };
}

const MEMO_BYTES = 2.5 * 1024 * 1024;
const REMEMBERED_FOR = MINUTE;

/** Remembers addresses for a minute, IPv4 first. A failure is never remembered. */
export function cachedLookup(lookup: Lookup, clock: Clock): Lookup {
  const known = new Memo<readonly string[]>(MEMO_BYTES, clock);
  return (hostname) =>
    known.get(hostname, async () => {
      const addresses = await lookup(hostname);
      if (addresses.length === 0) throw new NoReplyError('no-such-host', 'ENODATA');
      const value = addresses.toSorted((a, b) => Number(isIPv6(a)) - Number(isIPv6(b)));
      return { value, lifetime: REMEMBERED_FOR };
    });
}
