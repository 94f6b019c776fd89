/** Where in a web archive a reply was found. */
export interface CaptureSource {
  /** The web archive's own address. */
  readonly webArchive: string;
  /** Where it shows the capture. */
  readonly address: string;
  /** The URL that we looked for. The capture may be of that URL with another scheme, or with or without `www.`. */
  readonly soughtUrl: string;
  /** The digest under which its index lists the body. */
  readonly listedDigest?: string;
}

/** One request and its reply as they crossed the wire: the evidence that a WARC file keeps. */
export interface HttpExchange {
  readonly url: string;
  /** When the request was sent. */
  readonly at: number;
  /** The server's IP address. */
  readonly address?: string;
  /** The request line, headers, blank line and any body. */
  readonly request: Uint8Array;
  readonly status: number;
  /** The status line, headers and blank line. It claims no chunk framing, since `body` has none. */
  readonly head: Uint8Array;
  /** The body without chunk framing, and still in its content encoding. */
  readonly body: Uint8Array;
  /** Why the body is not whole, in the words of `WARC-Truncated`. */
  readonly truncated?: 'length' | 'time' | 'disconnect';
  /** Present where a web archive made the request, at the time `at`. */
  readonly capture?: CaptureSource;
}

export const isRedirect = (status: number | undefined): boolean =>
  status !== undefined && status >= 300 && status < 400;
