import ipaddr from 'ipaddr.js';
import { SECOND } from '../../system/duration.js';

/** `unsure` where nothing answers, but too little has been tried to blame our own network. */
export type NetworkState = 'working' | 'down' | 'unsure';

const SEVERAL = 3;
/** Up to one host in ten answering is "almost none". */
const ALMOST_NONE = 0.1;
const WITNESSES = 5;
const LONG_SILENCE = 45 * SECOND;

const originOf = (url: string): string => url.slice(0, url.indexOf('/', 'https://'.length));

/** Whether an origin can answer with the Internet cut off. */
function isNearby(origin: string): boolean {
  const host = new URL(origin).hostname.replace(/^\[|\]$/g, '');
  return ipaddr.isValid(host) ? ipaddr.process(host).range() !== 'unicast' : /^[^.]*$|\.local(host)?$/.test(host);
}

/**
 * Tells dead hosts from our own outage. When hosts are silent it asks witnesses for a sign of life: the hosts that
 * answered last, and then the engines.
 */
export class Lookout {
  /** In the order in which they last answered. */
  private readonly answering = new Set<string>();
  private readonly silent = new Set<string>();
  private lastAnswer = performance.now();
  private sawLocalFault = false;

  constructor(
    private readonly reach: (origin: string) => Promise<boolean>,
    private readonly engines: readonly string[],
    private readonly assumeOnline = false,
  ) {}

  answered(url: string): void {
    const origin = originOf(url);
    this.answering.delete(origin);
    this.answering.add(origin);
    this.lastAnswer = performance.now();
  }

  unanswered(url: string, reason: string | undefined): void {
    this.silent.add(originOf(url));
    this.sawLocalFault ||= reason === 'our-network';
  }

  /** `final` says that no visit is left which could tell us more. */
  async check(final: boolean): Promise<NetworkState> {
    if (this.assumeOnline) return 'working';
    const faraway = [...this.silent].filter((origin) => !isNearby(origin)).length >= SEVERAL;
    const credible = (origin: string): boolean => !faraway || !isNearby(origin);
    const answering = [...this.answering].filter(credible);
    const hosts = new Set([...answering, ...this.silent]).size;
    const witnesses = answering.length > ALMOST_NONE * hosts ? answering.slice(-WITNESSES).reverse() : [];
    const engines = this.engines.filter(credible);

    if (await this.vouch(witnesses, witnesses.length < SEVERAL ? 1 : 2)) return 'working';
    if (await this.vouch(engines, 1)) return 'working';
    if (hosts < SEVERAL && engines.length === 0 && !(this.sawLocalFault && answering.length === 0)) {
      // One or two hosts may simply be dead.
      return final ? 'working' : 'unsure';
    }
    const isPlain =
      witnesses.length >= SEVERAL || (hosts >= SEVERAL && performance.now() - this.lastAnswer > LONG_SILENCE);
    return final || isPlain ? 'down' : 'unsure';
  }

  /** Asks no more origins than it must. */
  private async vouch(origins: readonly string[], needed: number): Promise<boolean> {
    let answers = 0;
    for (const group of [origins.slice(0, needed), origins.slice(needed)]) {
      answers += (await Promise.all(group.map(this.reach))).filter(Boolean).length;
      if (answers >= needed) return true;
    }
    return false;
  }
}
