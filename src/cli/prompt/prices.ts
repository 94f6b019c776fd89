import type { Cost } from '../../model/search.js';
import type { SourceDescription } from '../../sources/catalog.js';
import type { Environment } from '../../system/secrets.js';

/** Whether it can be searched with nothing set up. These are the default sources. */
export const isKeyless = ({ kind, key, needsUrl }: SourceDescription): boolean =>
  kind === 'engine' && !needsUrl && !key?.required;

/** An engine with an optional key has a free quota, and can bill only those who have a key. */
export const canBill = ({ price, key }: SourceDescription, env: Environment): boolean =>
  price !== undefined && (!key || key.required || Boolean(env[key.variable]));

export const money = ({ amount, currency, plusTokens }: Cost): string =>
  amount.toLocaleString('en', { style: 'currency', currency, trailingZeroDisplay: 'stripIfInteger' }) +
  (plusTokens ? ' plus tokens' : '');
