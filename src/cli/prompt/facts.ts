import type { Cost } from '../../model/search.js';
import type { SourceDescription } from '../../sources/catalog.js';

/** Whether it can be searched with nothing set up. These are the default sources. */
export const isKeyless = ({ kind, key, needsUrl }: SourceDescription): boolean =>
  kind === 'engine' && !needsUrl && !key?.required;

export const money = ({ amount, currency }: Cost): string =>
  amount.toLocaleString('en', { style: 'currency', currency, trailingZeroDisplay: 'stripIfInteger' });
