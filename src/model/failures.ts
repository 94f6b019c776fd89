interface FailureKind {
  readonly outcome: 'inaccessible' | 'unknown';
  readonly meaning: string;
  /** We chose not to make or finish the download, so a second attempt would change nothing. */
  readonly declined?: true;
  /** Nothing answered, so the fault may lie with our own network. */
  readonly unanswered?: true;
}

const KINDS = {
  'not-found': { outcome: 'inaccessible', meaning: 'The server answered 404.' },
  gone: { outcome: 'inaccessible', meaning: 'The server answered 410.' },
  'client-error': { outcome: 'inaccessible', meaning: 'The server answered with another 4xx status.' },
  'server-error': { outcome: 'inaccessible', meaning: 'The server answered with a 5xx status.' },
  'no-such-host': { outcome: 'inaccessible', meaning: 'The host name does not resolve.', unanswered: true },
  refused: { outcome: 'inaccessible', meaning: 'The host refused the connection.', unanswered: true },
  reset: { outcome: 'inaccessible', meaning: 'The connection was cut before any reply.', unanswered: true },
  'no-answer': { outcome: 'inaccessible', meaning: 'The host did not answer in time.', unanswered: true },
  'redirect-loop': { outcome: 'inaccessible', meaning: 'The redirects never end.' },
  'soft-404': { outcome: 'inaccessible', meaning: 'The server sent its not-found page as a success.' },
  'catch-all-redirect': { outcome: 'inaccessible', meaning: 'The URL redirects where any made-up address does.' },
  parked: { outcome: 'inaccessible', meaning: 'The domain is parked or for sale.' },
  robots: { outcome: 'unknown', meaning: 'robots.txt forbids the request.', declined: true },
  'robots-unavailable': { outcome: 'unknown', meaning: 'robots.txt answered with a server error, or not in full.' },
  'bot-wall': { outcome: 'unknown', meaning: 'A bot check stood in place of the page.' },
  'sign-in': { outcome: 'unknown', meaning: 'The page asks for a sign-in.' },
  forbidden: { outcome: 'unknown', meaning: 'The server answered 403 or 451.' },
  throttled: { outcome: 'unknown', meaning: 'The server answered 429, or asked us to stay away.' },
  tls: { outcome: 'unknown', meaning: 'The secure connection could not be verified.' },
  'malformed-reply': { outcome: 'unknown', meaning: 'The reply was not valid HTTP.' },
  'private-address': { outcome: 'unknown', meaning: 'The address is private, loopback or link-local.', declined: true },
  'other-scheme': {
    outcome: 'unknown',
    meaning: 'The URL redirects to something other than http or https.',
    declined: true,
  },
  empty: { outcome: 'unknown', meaning: 'The server answered with a success, but sent no document.' },
  'cut-off': { outcome: 'unknown', meaning: 'The body ended early.' },
  oversized: { outcome: 'unknown', meaning: 'The body is larger than the limit.', declined: true },
  'our-network': { outcome: 'unknown', meaning: 'Our own network, resolver or proxy failed.', unanswered: true },
  'internal-error': { outcome: 'unknown', meaning: 'A fault in topictrail stopped the visit.' },
  'not-checked': { outcome: 'unknown', meaning: 'The URL was not visited in this round.', declined: true },
} as const satisfies Record<string, FailureKind>;

export type Failure = keyof typeof KINDS;

/** The ways in which a download fails to give a document, and the outcome of each. */
export const FAILURES: Readonly<Record<Failure, FailureKind>> = KINDS;
