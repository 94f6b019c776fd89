import { isIP } from 'node:net';
import { InputError, errorMessage } from '../system/errors.js';
import { withoutSecrets, type Environment } from '../system/secrets.js';

/** Where Redis is, and how to sign in. */
export interface Address {
  /** The URL without its user and password: the only form that may be shown. */
  readonly label: string;
  readonly options: {
    readonly host: string;
    readonly port: number;
    readonly db: number;
    readonly username?: string;
    readonly password?: string;
    readonly tls?: { readonly servername?: string };
  };
}

const DEFAULT_PORT = 6379;

/** A `%` that starts no escape stands for itself. */
function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function parseAddress(text: string, env: Environment): Address {
  const url = URL.parse(text.trim());
  // A "/", "?" or "#" in a password would turn its first part into the port.
  if (!url?.hostname || !/^rediss?:$/.test(url.protocol) || !/^(\/\d{0,4})?$/.test(url.pathname) || /[?#]/.test(text)) {
    throw new InputError(
      'The address of Redis is not of the form redis://[user:password@]host[:port][/database].',
      'Write rediss:// for TLS. Percent-encode "/", "?" and "#" in a password, ' +
        'or set TOPICTRAIL_REDIS_PASSWORD instead.',
    );
  }
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const port = Number(url.port || DEFAULT_PORT);
  const db = Number(url.pathname.slice(1));
  return {
    label: `${url.protocol}//${url.hostname}:${port}${db ? `/${db}` : ''}`,
    options: {
      host,
      port,
      db,
      username: decoded(url.username) || undefined,
      password: decoded(url.password) || env['TOPICTRAIL_REDIS_PASSWORD'] || undefined,
      tls: url.protocol === 'rediss:' ? { servername: isIP(host) ? undefined : host } : undefined,
    },
  };
}

/** An error in words that may be shown. A server that does not know a command quotes its arguments back. */
export function safeMessage(error: unknown, { options: { password } }: Address): string {
  const first = error instanceof AggregateError ? (error.errors[0] as unknown) : error;
  const message = errorMessage(first).replace(/,? with args beginning with.*|\.\s*$/s, '');
  return withoutSecrets(message, { TOPICTRAIL_REDIS_PASSWORD: password });
}
