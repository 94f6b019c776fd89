import type { Round } from '../../model/facts.js';
import type { Reason } from '../../model/outcome.js';
import type { TopicDefinition } from '../../workspace/schema.js';

type Settings = Pick<TopicDefinition, 'fetch' | 'ocr' | 'render'>;

interface Remedy {
  readonly advice: string;
  /** Present where asking again is of no use until a setting has changed. */
  readonly wasApplied?: (then: Settings, now: Settings) => boolean;
}

/** What a user can do about the reasons for `unknown` that lie in their hands. */
export const REMEDIES: Readonly<Record<string, Remedy>> = {
  'private-address': {
    advice: 'If these pages are on your own network, set fetch.allowPrivate',
    wasApplied: (then, now) => now.fetch.allowPrivate && !then.fetch.allowPrivate,
  },
  oversized: {
    advice: 'Raise fetch.maxMegabytes',
    wasApplied: (then, now) => now.fetch.maxMegabytes > then.fetch.maxMegabytes,
  },
  textless: { advice: 'Set ocr', wasApplied: (then, now) => Boolean(now.ocr) && now.ocr !== then.ocr },
  'script-only': { advice: 'Set render', wasApplied: (then, now) => now.render && !then.render },
  throttled: { advice: 'Raise fetch.hostDelay' },
  tls: { advice: 'If a proxy inspects your traffic, name its certificate in NODE_EXTRA_CA_CERTS' },
} satisfies Partial<Record<Reason, Remedy>>;

/** The reasons that the topic has fixed since a live round began. */
export const reasonsFixedSince = ({ topic }: Round, now: Settings): string[] =>
  Object.keys(REMEDIES).filter((reason) => REMEDIES[reason]?.wasApplied?.(topic as Settings, now));
