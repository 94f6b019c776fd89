import dns from 'node:dns';
import { isIPv6 } from 'node:net';
import { promisify } from 'node:util';
import pLimit from 'p-limit';
import type { Clock } from '../system/clock.js';
import { MINUTE, SECOND } from '../system/duration.js';
import { errorCode } from '../system/errors.js';
import { Cache } from './cache.js';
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
 * name servers would hold up every host. A name that has waited for `patience` is also put to DNS directly.
 */
export function unblockedLookup(system = systemLookup, direct = directLookup, patience = SECOND): Lookup {
  const inTurn = pLimit(2);
  let directWorks = false;
  return (hostname) => {
    let settled = false;
    const timers: NodeJS.Timeout[] = [];
    return new Promise<readonly string[]>((resolve, reject) => {
      const giveUp = (): void => reject(new NoReplyError('our-network', 'EAI_AGAIN'));
      async function askDirectly(): Promise<void> {
        try {
          resolve(await direct(hostname));
          directWorks = true;
        } catch (error) {
          // Only the system may say that a name does not exist, and a firewall may let only the system ask.
          if (errorCode(error) === 'ESERVFAIL' || (errorCode(error) === 'ETIMEOUT' && directWorks)) giveUp();
        }
      }
      timers.push(
        setTimeout(() => void askDirectly(), patience),
        setTimeout(giveUp, LONGEST_LOOKUP).unref(),
      );
      void inTurn(() => (settled ? undefined : system(hostname).then(resolve, reject)));
    }).finally(() => {
      settled = true;
      timers.forEach(clearTimeout);
    });
  };
}

const REMEMBERED_NAMES = 5000;
const REMEMBERED_FOR = MINUTE;

/** Remembers addresses for a minute, IPv4 first. A failure is never remembered. */
export function cachedLookup(lookup: Lookup, clock: Clock): Lookup {
  const known = new Cache<{ readonly addresses: Promise<readonly string[]>; readonly until: number }>(REMEMBERED_NAMES);
  async function resolve(hostname: string): Promise<readonly string[]> {
    const addresses = await lookup(hostname);
    if (addresses.length === 0) throw new NoReplyError('no-such-host', 'ENODATA');
    return addresses.toSorted((a, b) => Number(isIPv6(a)) - Number(isIPv6(b)));
  }
  return (hostname) => {
    const entry = known.get(hostname);
    if (entry && entry.until > clock.now()) return entry.addresses;
    const addresses = resolve(hostname);
    known.set(hostname, { addresses, until: clock.now() + REMEMBERED_FOR });
    addresses.catch(() => known.delete(hostname));
    return addresses;
  };
}
