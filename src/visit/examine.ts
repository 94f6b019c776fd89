import type { Trip } from '../fetch/fetcher.js';
import { headerOf } from '../http/headers.js';
import type { HttpExchange } from '../model/http.js';
import { failed, type Verdict } from '../model/outcome.js';
import type { Validators, Visit, VisitRequest } from '../model/visit.js';
import type { Matcher } from '../query/match.js';
import { catchAllVerdict, isEverywhere, soft404Verdict } from './absence.js';
import { judge } from './judge.js';
import { load, type Arrival, type Loader } from './load.js';
import { isTitledNotFound, mentionsNotFound } from './not-found.js';
import { isWebPage, MAX_NOTICE, type Page } from './page.js';
import { parkingAt } from './parking.js';
import type { Probes } from './probes.js';
import { isGate, mayBeGate } from './sign-in.js';
import { mayBeWall } from './walls.js';

/** All that judges a URL, whether its replies come from the Web or from a record. */
export interface Examiner {
  readonly loader: Loader;
  readonly probes: Probes;
  readonly matcher: Matcher;
  /** Whether probes cost nothing, so that each page's own can be looked for. */
  readonly offline: boolean;
}

export type Finding = Pick<Visit, 'verdict' | 'finalUrl' | 'hops' | 'reply' | 'validators' | 'document'>;

/** The verdict on a page that stands in for the document: a gate, a parked page, a catch-all or a soft 404. */
async function standIn(
  examiner: Examiner,
  asked: string,
  arrival: Arrival & { page: Page },
  trip: Trip,
): Promise<Verdict | undefined> {
  const { probes, offline } = examiner;
  const { page } = arrival;
  if (!isWebPage(page.document)) return catchAllVerdict(arrival, probes, trip);
  const gate = failed('sign-in', 'a page that asks for a sign-in or for consent');
  if (isGate(page, asked) && !isTitledNotFound(page.document)) return gate;
  const parking = parkingAt(page, asked);
  if (parking && (parking.certain || (await isEverywhere(page, probes, trip)))) return failed('parked', parking.detail);
  const absence = (await catchAllVerdict(arrival, probes, trip)) ?? (await soft404Verdict(page, probes, trip, offline));
  if (absence?.outcome !== 'inaccessible' || mentionsNotFound(page.document.text.slice(0, MAX_NOTICE))) return absence;
  // What stands at every address, and does not say "not found", may only be in the way.
  if (mayBeWall(page)) return failed('bot-wall', 'every address gives a check for robots');
  return mayBeGate(page) ? gate : absence;
}

/**
 * Whether a 304 speaks of the version that we hold. A server that compares only dates also gives one for an old error
 * page that has taken the document's place.
 */
async function confirms(reply: HttpExchange, previous: Validators, probes: Probes, trip: Trip): Promise<boolean> {
  const opaque = (etag: string | undefined): string | undefined => etag?.replace(/^W\/|-(gzip|br)(?="$)/g, '');
  const [etag, lastModified] = [headerOf(reply, 'etag'), headerOf(reply, 'last-modified')];
  if (etag && previous.etag) return opaque(etag) === opaque(previous.etag);
  if (lastModified && previous.lastModified) return lastModified === previous.lastModified;
  const probe = await probes.ofOrigin(reply.url, trip);
  return (
    probe.kind !== 'page' || probe.url !== probe.asked || (previous.etag !== undefined && probe.etag !== previous.etag)
  );
}

function validatorsOf(reply: HttpExchange, payloadDigest: string, kept?: Validators): Validators {
  const etag = headerOf(reply, 'etag') ?? kept?.etag;
  return { payloadDigest, etag, lastModified: headerOf(reply, 'last-modified') ?? kept?.lastModified };
}

/** Judges one URL: first walls, soft 404s and parking, then the query. */
export async function examine(examiner: Examiner, { url, previous }: VisitRequest, trip: Trip): Promise<Finding> {
  const { loader, probes, matcher } = examiner;
  let arrival = await load(loader, url, trip, previous);
  if (previous && arrival.kind === 'unchanged' && arrival.reply.status === 304) {
    if (!(await confirms(arrival.reply, previous, probes, trip)))
      arrival = await load(loader, url, trip, previous, false);
  }
  const { finalUrl, hops, reply } = arrival;
  const place = { finalUrl, hops, reply };
  if (arrival.kind === 'failure') return { ...place, verdict: failed(arrival.failure.reason, arrival.failure.detail) };

  if (arrival.kind === 'unchanged') {
    const { outcome, payloadDigest } = arrival.previous;
    const verdict = await catchAllVerdict(arrival, probes, trip);
    if (verdict) return { ...place, verdict };
    const validators = validatorsOf(arrival.reply, payloadDigest, arrival.reply.status === 304 ? previous : undefined);
    return { ...place, verdict: { outcome }, validators, document: 'unchanged' };
  }

  const { document, cut, rendered } = arrival.page;
  // The same shell may be filled with other text next time.
  const validators = cut || rendered ? undefined : validatorsOf(arrival.reply, arrival.digest);
  const verdict = await standIn(examiner, url, arrival, trip);
  if (verdict) return { ...place, verdict, validators };
  return { ...place, verdict: judge(matcher, document, [url, finalUrl], cut), validators, document };
}
