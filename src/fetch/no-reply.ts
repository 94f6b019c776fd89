import { errorCode, errorMessage } from '../system/errors.js';
import type { Failure } from '../model/failures.js';

/** A request that gave no HTTP reply. */
export interface NoReply {
  readonly reason: Failure;
  readonly detail: string;
  /** No connection could be made, so the fault has nothing to do with the page that was asked for. */
  readonly unconnected?: boolean;
  /** The resolver gave no answer, which it does only after a long wait. */
  readonly slowLookup?: boolean;
  /** Node refused a fault that browsers accept: lines that end in a bare line feed, or both a length and chunks. */
  readonly needsLeniency?: boolean;
}

/** Carries a known failure through Node's callbacks. */
export class NoReplyError extends Error {
  readonly reason: Failure;

  constructor(reason: Failure, detail: string) {
    super(detail);
    this.reason = reason;
  }
}

const BY_CODE: readonly (readonly [RegExp, Failure])[] = [
  [/^(ENOTFOUND|ENODATA|EAI_NONAME|EAI_NODATA)$/, 'no-such-host'],
  [/^ECONNREFUSED$/, 'refused'],
  [/^(ECONNRESET|EPIPE|ECONNABORTED)$/, 'reset'],
  [/^(ETIMEDOUT|EHOSTUNREACH|EHOSTDOWN)$/, 'no-answer'],
  [/^HPE_/, 'malformed-reply'],
  [/^(EPROTO$|ERR_(SSL|TLS|OSSL)_)/, 'tls'],
  // Any other system error is local: EAI_AGAIN, ENETUNREACH, EMFILE, a firewall's EPERM.
  [/^E(AI_[A-Z]+|[A-Z]+)$/, 'our-network'],
];

const TOLERATED = /Missing expected CR|can't be present with (?:Transfer-Encoding|Content-Length)/;

/** Names the failure behind one of Node's errors, by its code. */
export function noReplyFrom(error: unknown): NoReply {
  if (error instanceof NoReplyError) return { reason: error.reason, detail: error.message };
  if (error instanceof AggregateError && error.errors.length > 0) {
    // A host's IPv4 address has the last word when we have no route to its IPv6 one.
    const each = error.errors.map(noReplyFrom);
    return each.find(({ reason }) => reason !== 'our-network') ?? noReplyFrom(error.errors[0]);
  }
  const code = errorCode(error) ?? '';
  const reason = BY_CODE.find(([codes]) => codes.test(code))?.[1];
  if (!reason) return { reason: 'internal-error', detail: errorMessage(error) };
  if (reason !== 'malformed-reply') return { reason, detail: code, slowLookup: code === 'EAI_AGAIN' };
  // Node gives many faults of grammar one code, and only its message tells them apart.
  const message = errorMessage(error).replace('Parse Error: ', '');
  const needsLeniency = code === 'HPE_CR_EXPECTED' || TOLERATED.test(message);
  return { reason, detail: `${code}: ${message}`, needsLeniency };
}
