import { Redis } from 'ioredis';
import { unlessAborted } from '../system/abort.js';
import { systemClock } from '../system/clock.js';
import { SECOND } from '../system/duration.js';
import { InputError, RunError, errorCode } from '../system/errors.js';
import { safeMessage, type Address } from './address.js';

const CONNECT_TIMEOUT = 10 * SECOND;
/** Redis is often started together with us. */
const STARTING_TRIES = 12;
const BETWEEN_TRIES = SECOND / 4;

/**
 * A connection that never reconnects, because commands sent again after a break could take effect twice, or not at all.
 */
export async function connect({ options }: Address, signal: AbortSignal): Promise<Redis> {
  const redis = new Redis({
    ...options,
    lazyConnect: true,
    retryStrategy: null,
    maxRetriesPerRequest: null,
    enableReadyCheck: false,
    disconnectTimeout: 0,
  });
  const failed = new AbortController();
  const onStop = (): void => failed.abort(signal.reason);
  const timer = setTimeout(() => failed.abort(new Error('it does not answer')), CONNECT_TIMEOUT);
  // The event tells the cause, where the rejection says only that the connection is closed.
  redis.on('error', (error) => failed.abort(error));
  signal.addEventListener('abort', onStop);
  try {
    signal.throwIfAborted();
    await unlessAborted(redis.connect(), failed.signal);
    await unlessAborted(redis.ping(), failed.signal);
    return redis;
  } catch (error) {
    redis.disconnect();
    throw error;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', onStop);
  }
}

function explained(error: unknown, address: Address): Error {
  const message = safeMessage(error, address);
  if (/^(WRONGPASS|NOAUTH)/.test(message)) {
    return new InputError(
      `Redis at ${address.label} needs a password, or did not accept the one given.`,
      'Set TOPICTRAIL_REDIS_PASSWORD, or write redis://:password@host or redis://user:password@host.',
    );
  }
  return new RunError(
    `Redis at ${address.label} cannot be used: ${message}.`,
    /CERT|SIGNATURE/.test(errorCode(error) ?? '')
      ? "If its certificate is your own, set NODE_EXTRA_CA_CERTS to the authority's file."
      : 'Check that it is running, that it listens at this address, and whether it needs rediss:// for TLS.',
  );
}

/** Throws, with advice, unless Redis can be reached and is set up as we need. */
export async function requireRedis(address: Address, signal: AbortSignal): Promise<void> {
  let memory: string | undefined;
  for (let tries = 1; memory === undefined; tries += 1) {
    try {
      const redis = await connect(address, signal);
      // A user with few rights may not ask.
      const asked = redis.info('memory').catch(() => '');
      memory = await unlessAborted(asked, signal).finally(() => redis.disconnect());
    } catch (error) {
      signal.throwIfAborted();
      const isStarting = errorCode(error) === 'ECONNREFUSED' || safeMessage(error, address).startsWith('LOADING');
      if (!isStarting || tries === STARTING_TRIES) throw explained(error, address);
      await systemClock.sleep(BETWEEN_TRIES, signal);
    }
  }
  if (/^maxmemory:[1-9]/m.test(memory) && !/^maxmemory_policy:noeviction/m.test(memory)) {
    throw new InputError(
      `Redis at ${address.label} drops keys when its memory is full, and could drop jobs.`,
      'Set its maxmemory-policy to noeviction.',
    );
  }
}
