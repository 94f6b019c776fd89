import type Ipaddr from 'ipaddr.js';
import { bareHost } from '../../http/private-address.js';
import type { Clock } from '../../system/clock.js';
import { SECOND } from '../../system/duration.js';
import { commonJs } from '../../system/commonjs.js';

const ipaddr = commonJs('ipaddr.js') as typeof Ipaddr;

/** `unsure` where nothing answers, but too little has been tried to blame our own network. */
export type NetworkState = 'working' | 'down' | 'unsure';

/** Fewer hosts than this may fail together by chance. */
export const SEVERAL = 3;
/** Up to one host in ten answering is "almost none". */
const ALMOST_NONE = 0.1;
/** How many of the hosts that answered last are asked again. */
const HOSTS_TO_ASK = 5;
const LONG_SILENCE = 45 * SECOND;

const originOf = (url: string): string => url.slice(0, url.indexOf('/', 'https://'.length));

/** Whether an address can answer with the Internet cut off. */
export function isNearby(url: string): boolean {
  const host = bareHost(new URL(url));
  return ipaddr.isValid(host) ? ipaddr.process(host).range() !== 'unicast' : /^[^.]*$|\.local(host)?$/.test(host);
}

export interface OutageOptions {
  /** Whether an origin answers at all. */
  readonly reach: (origin: string) => Promise<boolean>;
  /** The origins of the topic's engines. */
  readonly engines: readonly string[];
  readonly clock: Clock;
  readonly assumeOnline?: boolean;
}

/**
 * Tells dead hosts from an outage of our own network. When hosts are silent, it asks others for a sign of life: first
 * the hosts that answered last, and then the engines.
 */
export class OutageDetector {
  /** In the order in which they last answered. */
  private readonly answering = new Set<string>();
  private readonly silent = new Set<string>();
  private lastAnswerAt: number;
  private sawLocalFault = false;

  constructor(private readonly options: OutageOptions) {
    this.lastAnswerAt = options.clock.now();
  }

  answered(url: string): void {
    const origin = originOf(url);
    this.answering.delete(origin);
    this.answering.add(origin);
    this.lastAnswerAt = this.options.clock.now();
  }

  unanswered(url: string, reason: string | undefined): void {
    this.silent.add(originOf(url));
    this.sawLocalFault ||= reason === 'our-network';
  }

  /** `isFinal` says that no visit is left which could tell us more. */
  async check(isFinal: boolean): Promise<NetworkState> {
    if (this.options.assumeOnline) return 'working';
    // When hosts on the Internet are silent, an answer from our own network proves nothing.
    const isInternetInDoubt = [...this.silent].filter((origin) => !isNearby(origin)).length >= SEVERAL;
    const canProve = (origin: string): boolean => !isInternetInDoubt || !isNearby(origin);
    const answering = [...this.answering].filter(canProve);
    const engines = this.options.engines.filter(canProve);
    const hostCount = new Set([...answering, ...this.silent]).size;
    const recent = answering.length > ALMOST_NONE * hostCount ? answering.slice(-HOSTS_TO_ASK).reverse() : [];

    if (await this.enoughAnswer(recent, recent.length < SEVERAL ? 1 : 2)) return 'working';
    if (await this.enoughAnswer(engines, 1)) return 'working';

    const hasOnlyLocalFaults = this.sawLocalFault && answering.length === 0;
    const hasTooFewHosts = hostCount < SEVERAL && engines.length === 0;
    if (hasTooFewHosts && !hasOnlyLocalFaults) return isFinal ? 'working' : 'unsure';

    const isLongSilent = hostCount >= SEVERAL && this.options.clock.now() - this.lastAnswerAt > LONG_SILENCE;
    return isFinal || recent.length >= SEVERAL || isLongSilent ? 'down' : 'unsure';
  }

  /** Asks the first few origins, and the rest only if those were not enough. */
  private async enoughAnswer(origins: readonly string[], needed: number): Promise<boolean> {
    let answers = 0;
    for (const group of [origins.slice(0, needed), origins.slice(needed)]) {
      answers += (await Promise.all(group.map(this.options.reach))).filter(Boolean).length;
      if (answers >= needed) return true;
    }
    return false;
  }
}
