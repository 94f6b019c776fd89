import type { VisitContext } from '../fetch/fetcher.js';
import { headerOf } from '../http/headers.js';
import type { HttpExchange } from '../model/http.js';
import { wasRendered } from '../model/document.js';
import { failed } from '../model/outcome.js';
import type { Validators, Visit, VisitRequest } from '../model/visit.js';
import type { Matcher } from '../query/match.js';
import { errorMessage } from '../system/errors.js';
import { judge } from './judge.js';
import { load, type Loaded, type Loader } from './load.js';
import { catchAllVerdict } from './stand-ins/redirects.js';
import type { SiteEvidence } from './stand-ins/site-evidence.js';
import { standInVerdict, standInVerdictOnFailure } from './stand-ins/stand-in.js';

/** All that a visit works with, whether its replies come from the Web or from a record. */
export interface VisitParts {
  readonly loader: Loader;
  readonly site: SiteEvidence;
  readonly matcher: Matcher;
  /** Whether an error ends all the work. Any other costs only the URL at hand. */
  isFatal(error: unknown): boolean;
}

/** Loads and judges one URL. The caller dates the visit. */
export async function visitUrl(
  parts: VisitParts,
  request: VisitRequest,
  onRequest?: VisitContext['onRequest'],
): Promise<Omit<Visit, 'at'>> {
  const { url, robotsLongUnavailable } = request;
  const context: VisitContext = { exchanges: [], robotsLongUnavailable, onRequest };
  try {
    const loaded = await loadConfirmed(parts, request, context);
    const judged = await judgeLoaded(parts, request, loaded, context);
    const { finalUrl, hops, reply } = loaded;
    const others = context.exchanges.filter((exchange) => exchange !== reply);
    return { url, finalUrl, hops, reply, others, declaredType: reply && headerOf(reply, 'content-type'), ...judged };
  } catch (error) {
    if (parts.isFatal(error)) throw error;
    const verdict = failed('internal-error', errorMessage(error));
    return { url, finalUrl: url, hops: [], others: context.exchanges, verdict };
  }
}

/** Loads a URL, and does so again in full if a 304 may not speak of the version that we hold. */
async function loadConfirmed(parts: VisitParts, request: VisitRequest, context: VisitContext): Promise<Loaded> {
  const { url, previous } = request;
  const loaded = await load(parts.loader, url, context, { previous, conditional: true });
  if (loaded.kind !== 'unchanged' || loaded.reply.status !== 304) return loaded;
  if (await confirms(loaded.reply, loaded.previous, parts.site, context)) return loaded;
  return load(parts.loader, url, context, { previous });
}

/** Servers mark an ETag as weak, or add the content encoding to it, without any change of the document. */
const bareEtag = (etag: string): string => etag.replace(/^W\/|-(gzip|br)(?="$)/g, '');

/** A server that compares only dates also answers 304 for an old error page that has taken the document's place. */
async function confirms(
  reply: HttpExchange,
  previous: Validators,
  site: SiteEvidence,
  context: VisitContext,
): Promise<boolean> {
  const etag = headerOf(reply, 'etag');
  if (etag && previous.etag) return bareEtag(etag) === bareEtag(previous.etag);
  const lastModified = headerOf(reply, 'last-modified');
  if (lastModified && previous.lastModified) return lastModified === previous.lastModified;
  const answer = await site.madeUpOfOrigin(reply.url, context);
  const hasSoft404s = answer.kind === 'success' && answer.url === answer.asked;
  return !hasSoft404s || (previous.etag !== undefined && answer.etag !== previous.etag);
}

function validatorsOf(reply: HttpExchange, payloadDigest: string, kept?: Validators): Validators {
  const etag = headerOf(reply, 'etag') ?? kept?.etag;
  return { payloadDigest, etag, lastModified: headerOf(reply, 'last-modified') ?? kept?.lastModified };
}

/** The method's order of judgement: first stand-ins, then the query. */
async function judgeLoaded(
  { site, matcher }: VisitParts,
  { url, earlier }: VisitRequest,
  loaded: Loaded,
  context: VisitContext,
): Promise<Pick<Visit, 'verdict' | 'validators' | 'document'>> {
  if (loaded.kind === 'failure') {
    const { reason, detail } = loaded.failure;
    return { verdict: (await standInVerdictOnFailure(loaded, site, context)) ?? failed(reason, detail) };
  }

  if (loaded.kind === 'unchanged') {
    const { reply, previous } = loaded;
    const verdict = await catchAllVerdict(loaded, site, context);
    if (verdict) return { verdict };
    const validators = validatorsOf(reply, previous.payloadDigest, reply.status === 304 ? previous : undefined);
    return { verdict: { outcome: previous.outcome }, validators, document: 'unchanged' };
  }

  const { document, cut } = loaded.served;
  // Scripts may fill the same bytes with other text next time.
  const validators = cut || wasRendered(document.reader) ? undefined : validatorsOf(loaded.reply, loaded.digest);
  const urls = [url, loaded.finalUrl];
  const judged = judge(matcher, document, urls, cut);
  const provesMatch = (text: string): boolean => {
    if (!matcher.hasQuery) return false;
    if (text === document.text) return judged.outcome === 'match';
    // The whole text has already been searched for the words that the query excludes.
    return judged.outcome === 'match' && matcher.test({ text, whole: true, type: document.type, urls }) === true;
  };
  const verdict = await standInVerdict(loaded, { asked: url, earlier, site, context, provesMatch });
  // A page that is only partly read is kept, since it may have links and text of its own.
  if (verdict && verdict.reason !== document.shortfall) return { verdict, validators };
  return { verdict: verdict ?? judged, validators, document };
}
