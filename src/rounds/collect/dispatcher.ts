import type { Clock } from '../../system/clock.js';
import { SECOND } from '../../system/duration.js';
import { hostOf, siteOf } from '../../model/url.js';
import type { Visit, VisitRequest, VisitSettings } from '../../model/visit.js';
import type { HostPace, Visitor } from '../../visit/visitor.js';

/** Some of one host's URLs. A host has one batch out at a time, so that its pauses hold wherever it is visited. */
export interface Batch {
  readonly host: string;
  readonly requests: readonly VisitRequest[];
}

/** Whoever makes a round's visits: this process, or workers elsewhere. */
export interface Dispatcher {
  /** How many batches may be out at once. It may change as the round goes on. */
  readonly capacity: number;
  /** When a batch for this host would no longer have to wait. */
  readyAt(host: string): number;
  /**
   * Hands over each visit as it ends, and nothing after it settles. URLs that it leaves out come in a later batch.
   * It rejects once the round is stopped.
   */
  dispatch(batch: Batch, deliver: (visit: Visit) => void): Promise<void>;
  /** Called once the round is stopped and every batch has settled. */
  close?(): Promise<void>;
}

export interface LocalDispatcher extends Dispatcher {
  paceOf(host: string): HostPace;
  /** A lane waits for `deliver`, and no further visit starts once that has said `enough`. */
  dispatch(batch: Batch, deliver: (visit: Visit) => void | Promise<'enough' | undefined>): Promise<void>;
}

/** Enough hosts to keep a core busy at one request a second to each. */
const HOSTS_AT_ONCE = 768;
/** With no pause between requests, a host gets several lanes, as long as there are some to spare. */
const LANES_PER_HOST = 8;
const SPARE_LANES = 48;
/** So many of a redirector's visits may be under way at other sites, while its own lane goes on. */
const VISITS_ELSEWHERE = 16;
/** A host that asks for a longer wait than this gives up its place. */
const LONGEST_WAIT = 5 * SECOND;

export function localDispatcher(visitor: Visitor, { fetch }: VisitSettings, clock: Clock): LocalDispatcher {
  let spare = fetch.hostDelay === 0 ? SPARE_LANES : 0;
  return {
    capacity: HOSTS_AT_ONCE,
    paceOf: (host) => visitor.paceOf(host),
    readyAt: (host) => visitor.paceOf(host).readyAt,
    async dispatch({ host, requests }, deliver) {
      const waiting = requests.toReversed();
      // A function of its own, so that a visit's bodies can be freed during the pause before the next visit.
      async function serve(request: VisitRequest, onLeaving: () => void): Promise<void> {
        const visit = await visitor.visit(request, (url) => {
          if (hostOf(url) !== host && siteOf(url) !== siteOf(request.url)) onLeaving();
        });
        const wait = visitor.paceOf(host).readyAt - clock.now();
        if ((await deliver(visit)) === 'enough' || wait > LONGEST_WAIT) waiting.length = 0;
      }
      // A redirector such as doi.org has done its part once a visit leaves it, however slow the next site is.
      const elsewhere = new Set<Promise<void>>();
      const begun: Promise<void>[] = [];
      function servedOrLeft(request: VisitRequest): Promise<void> {
        return new Promise((resolve, reject) => {
          const served: Promise<void> = serve(request, () => {
            if (elsewhere.size >= VISITS_ELSEWHERE) return;
            elsewhere.add(served);
            resolve();
          });
          begun.push(served);
          void served.then(resolve, reject).finally(() => elsewhere.delete(served));
        });
      }
      async function lane(): Promise<void> {
        for (let request = waiting.pop(); request; request = waiting.pop()) await servedOrLeft(request);
      }
      const borrowed = Math.min(spare, LANES_PER_HOST - 1, requests.length - 1);
      spare -= borrowed;
      const lanes = [lane(), ...Array.from({ length: borrowed }, () => lane().finally(() => (spare += 1)))];
      await Promise.allSettled(lanes);
      for (const ended of await Promise.allSettled(begun)) if (ended.status === 'rejected') throw ended.reason;
    },
  };
}
