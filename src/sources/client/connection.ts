import { MAX_REPLY_BYTES, createServiceClient, type ServiceClient } from '../../fetch/service.js';
import { decodeBody } from '../../http/decode.js';
import { bufferOf, headerOf } from '../../http/headers.js';
import { isRedirect, type HttpExchange } from '../../model/http.js';
import { SECOND } from '../../system/duration.js';
import { keysInUrl, maskKeys } from '../../system/secrets.js';
import type { EngineSetup } from '../engine-setup.js';
import { EngineError, type EngineRequest } from '../engine.js';
import type { PreviewContext } from '../source.js';

export const TIMEOUT = 30 * SECOND;

export interface Received {
  /** The request and reply with every key masked, fit to be stored. */
  readonly evidence: HttpExchange;
  /** The body as it came, which may repeat a key. */
  readonly text: string;
  /** Why the body is not whole. */
  readonly cut?: string;
  /** Where it redirects. */
  readonly location?: URL;
}

const latin1 = (bytes: Uint8Array): string => bufferOf(bytes).toString('latin1');

/** `decoded` is the body without its compression, which could hide a key. */
function maskExchange(exchange: HttpExchange, decoded: Uint8Array, keys: readonly string[]): HttpExchange {
  if (keys.length === 0) return exchange;
  const masked = (text: string): Buffer => Buffer.from(maskKeys(text, keys), 'latin1');
  const body = masked(latin1(decoded));
  const repeatsKey = !body.equals(decoded);
  const head = latin1(exchange.head);
  // Such a body is stored uncompressed, so the headers that describe its compressed form are renamed.
  const isUnpacked = repeatsKey && !bufferOf(exchange.body).equals(decoded);
  return {
    ...exchange,
    url: maskKeys(exchange.url, keys),
    request: masked(latin1(exchange.request)),
    head: masked(isUnpacked ? head.replace(/\n(?=content-(encoding|length):)/gi, '\nX-Crawler-') : head),
    body: repeatsKey ? body : exchange.body,
  };
}

/** Sends single requests to one engine, and knows which keys they carry. */
export class EngineConnection {
  /** The value of the adapter's key variable. */
  readonly key: string | undefined;
  private readonly secrets = new Set<string>();
  private readonly service: ServiceClient;

  constructor(
    private readonly setup: EngineSetup,
    private readonly context: PreviewContext,
  ) {
    const { key } = setup.engine;
    this.key = key && (context.env[key.variable]?.trim() || key.shared);
    this.keepSecret(this.key ? [this.key] : []);
    this.maskKeysOf(setup.url);
    this.service = createServiceClient(context);
  }

  get hasSecrets(): boolean {
    return this.secrets.size > 0;
  }

  maskKeysOf(url: string): void {
    this.keepSecret(keysInUrl(url));
  }

  mask(text: string): string {
    return maskKeys(text, [...this.secrets]);
  }

  /** Throws an `EngineError` if no reply comes. */
  async send(url: URL, { headers, json }: EngineRequest): Promise<Received> {
    const reply = await this.service.send({
      url: url.href,
      headers: { Accept: 'application/json', ...headers },
      json,
      timeout: this.setup.timeout ?? TIMEOUT,
      signal: this.context.signal,
    });
    if ('failure' in reply) throw new EngineError('unavailable', `${url.host}: ${reply.failure}`);
    const { bytes, cut } = await decodeBody(reply, MAX_REPLY_BYTES);
    const target = isRedirect(reply.status) ? headerOf(reply, 'location') : undefined;
    return {
      evidence: maskExchange(reply, bytes, [...this.secrets]),
      text: new TextDecoder().decode(bytes),
      cut,
      location: (target && URL.parse(target, url.href)) || undefined,
    };
  }

  close(): void {
    this.service.close();
  }

  private keepSecret(keys: readonly string[]): void {
    for (const key of keys) if (key !== this.setup.engine.key?.shared) this.secrets.add(key);
  }
}
