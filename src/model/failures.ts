interface FailureKind {
  readonly outcome: 'inaccessible' | 'unknown';
  readonly meaning: string;
  /** We chose not to make or finish the download, so a second attempt would change nothing. */
  readonly declined?: true;
  /** Nothing answered, so the fault may lie with our own network. */
  readonly unanswered?: true;
  /** It befalls every page of a host alike. */
  readonly ofWholeHost?: true;
  /** It is how the site always treats such a request, so the same request in this round would meet it again. */
  readonly persistent?: true;
  /** It says only that the request could not be made just now. */
  readonly transient?: true;
  /** It shows at once, so meeting it again for each of a host's URLs costs no time. */
  readonly immediate?: true;
}

const KINDS = {
  'not-found': { outcome: 'inaccessible', meaning: 'The server answered 404.' },
  gone: { outcome: 'inaccessible', meaning: 'The server answered 410.' },
  'client-error': { outcome: 'inaccessible', meaning: 'The server answered with another 4xx status.' },
  'server-error': { outcome: 'inaccessible', meaning: 'The server answered with a 5xx status.' },
  'no-such-host': {
    outcome: 'inaccessible',
    ofWholeHost: true,
    meaning: 'The host name does not resolve.',
    immediate: true,
    unanswered: true,
  },
  refused: {
    outcome: 'inaccessible',
    ofWholeHost: true,
    meaning: 'The host refused the connection.',
    immediate: true,
    unanswered: true,
  },
  reset: {
    outcome: 'inaccessible',
    ofWholeHost: true,
    meaning: 'The connection was cut before any reply.',
    unanswered: true,
  },
  'no-answer': {
    outcome: 'inaccessible',
    ofWholeHost: true,
    meaning: 'The host did not answer in time.',
    unanswered: true,
  },
  'redirect-loop': { outcome: 'inaccessible', meaning: 'The redirects never end.' },
  'soft-404': { outcome: 'inaccessible', meaning: 'The server sent its not-found page as a success.' },
  'catch-all-redirect': { outcome: 'inaccessible', meaning: 'The URL redirects where any made-up address does.' },
  parked: { outcome: 'inaccessible', ofWholeHost: true, meaning: 'The domain is parked or for sale.' },
  suspended: { outcome: 'inaccessible', ofWholeHost: true, meaning: 'The hosting firm has suspended the site.' },
  'default-page': {
    outcome: 'inaccessible',
    ofWholeHost: true,
    meaning: "A server's default page stands in place of the site.",
  },
  removed: { outcome: 'inaccessible', meaning: 'A notice says that the document has been removed.' },
  'redirect-to-home': { outcome: 'inaccessible', meaning: 'The URL redirects to a home page.' },
  'redirect-to-listing': { outcome: 'inaccessible', meaning: 'The URL redirects to a list of other pages.' },
  'many-to-one': { outcome: 'inaccessible', meaning: 'Several documents now lead to one, which is not this one.' },
  'stand-in': { outcome: 'unknown', meaning: 'The reply is not the document, and does not say that it is gone.' },
  robots: { outcome: 'unknown', meaning: 'robots.txt forbids the request.', persistent: true, declined: true },
  'robots-unavailable': { outcome: 'unknown', meaning: 'robots.txt answered with a server error, or not in full.' },
  'bot-wall': { outcome: 'unknown', meaning: 'A bot check stood in place of the page.', persistent: true },
  'sign-in': { outcome: 'unknown', meaning: 'The page asks for a sign-in.', persistent: true },
  forbidden: { outcome: 'unknown', meaning: 'The server answered 403 or 451.', persistent: true },
  throttled: {
    outcome: 'unknown',
    meaning: 'The server answered 429, or asked us to stay away.',
    transient: true,
    immediate: true,
  },
  tls: { outcome: 'unknown', meaning: 'The secure connection could not be verified.' },
  'malformed-reply': { outcome: 'unknown', meaning: 'The reply was not valid HTTP.' },
  'private-address': { outcome: 'unknown', meaning: 'The address is private, loopback or link-local.', declined: true },
  'other-scheme': {
    outcome: 'unknown',
    meaning: 'The URL redirects to something other than http or https.',
    declined: true,
  },
  empty: { outcome: 'unknown', meaning: 'The server answered with a success, but sent no document.', persistent: true },
  'cut-off': { outcome: 'unknown', meaning: 'The body ended early.' },
  oversized: { outcome: 'unknown', meaning: 'The body is larger than the limit.', declined: true },
  'our-network': {
    outcome: 'unknown',
    meaning: 'Our own network, resolver or proxy failed.',
    transient: true,
    immediate: true,
    unanswered: true,
  },
  'block-page': {
    outcome: 'unknown',
    meaning: 'Unrelated sites gave one and the same short notice, as they do behind a filter.',
  },
  'internal-error': { outcome: 'unknown', meaning: 'A fault in topictrail stopped the visit.' },
  'no-capture': { outcome: 'unknown', meaning: 'The web archives have no capture from this period.', declined: true },
  'archive-failed': { outcome: 'unknown', meaning: 'A web archive failed to give its index or its capture.' },
  'not-checked': { outcome: 'unknown', meaning: 'The URL was not visited in this round.', declined: true },
} as const satisfies Record<string, FailureKind>;

export type Failure = keyof typeof KINDS;

/** The ways in which a download fails to give a document, and the outcome of each. */
export const FAILURES: Readonly<Record<Failure, FailureKind>> = KINDS;

const BY_STATUS: Readonly<Record<number, Failure>> = {
  401: 'sign-in',
  403: 'forbidden',
  404: 'not-found',
  407: 'sign-in',
  410: 'gone',
  429: 'throttled',
  451: 'forbidden',
  511: 'sign-in',
};

/** The failure that a final reply's status stands for; none for a success. */
export function failureOfStatus(status: number): Failure | undefined {
  if (status >= 200 && status < 300) return undefined;
  if (status >= 400 && status < 600) return BY_STATUS[status] ?? (status < 500 ? 'client-error' : 'server-error');
  // A redirect to nowhere, a 304 that was not asked for, or a status that HTTP lacks.
  return 'malformed-reply';
}
