import { z } from 'zod';
import { EngineError, type Answer } from '../engine.js';

/** A field that no verdict rests on, so that it may be missing, null or of a new type. */
export const text = z.string().optional().catch(undefined);
export const count = z.number().nonnegative().optional().catch(undefined);

export const country = z
  .string()
  .regex(/^[a-z]{2}$/i, 'Write a code of two letters, such as "de".')
  .optional()
  .describe('The country to search from, as a code of two letters.');

export const language = z.string().min(2).optional().describe('The language to search in, as a code such as "de".');

/** Google's operators and limits, which its resellers share. It drops each word after the 32nd. */
export const GOOGLE = {
  pageSize: 10,
  cap: 200,
  maxWords: 32,
  not: '-',
  or: 'bare',
  site: true,
  filetype: true,
  dates: 'some',
} as const;

/** A range of days as Google's `tbs` parameter. */
export function googleDates(from: string | undefined, to: string | undefined): string | undefined {
  const bound = (name: string, day: string | undefined): string =>
    day?.replace(/(\d+)-0?(\d+)-0?(\d+)/, `,${name}:$2/$3/$1`) ?? '';
  return (from ?? to) && `cdr:1${bound('cd_min', from)}${bound('cd_max', to)}`;
}

/** A range of days as `2026-01-01to2026-01-31`. */
export const dayRange = (from: string | undefined, to: string | undefined): string | undefined =>
  (from ?? to) && `${from ?? '1970-01-01'}to${to ?? '2100-01-01'}`;

/** The address of the page behind a result's link, which Google sometimes sends through its own redirector. */
export function googleTarget(link: string): string {
  const url = URL.parse(link, 'https://www.google.com');
  if (!url || !/^(www\.)?google(\.[a-z]{2,3}){1,2}$/.test(url.hostname) || !/^\/(goto|url)$/.test(url.pathname))
    return link;
  const target = url.searchParams.get('url') ?? url.searchParams.get('q') ?? '';
  // To leave the result out would make its page seem absent.
  if (!/^https?:\/\//.test(target))
    throw new EngineError('malformed', "a result's address is hidden behind Google's redirector");
  return target;
}

export const searchIn = z
  .enum(['abstracts', 'everything'])
  .describe('Search titles and abstracts for the exact words, or all that the source has, full texts included.');

/** Titles and abstracts come with a few tags, for headings and italics. A `<` before a number is no tag. */
export const withoutMarkup = (marked: string): string =>
  marked.replace(/<\/?(i|b|em|strong|sub|sup|scp)>/gi, '').replace(/<\/?[a-z][^<>]*>/gi, '\n');

/** The items of one type in a list of many types. One of that type in a new shape is an error, and is not skipped. */
export const itemsOf = <T>(items: readonly { type: string }[], type: string, schema: z.ZodType<T>): T[] =>
  items.filter((item) => item.type === type).map((item) => schema.parse(item));

interface Searching {
  /** Why the answer itself broke off, if it did. */
  readonly failure: string | undefined;
  readonly tried: number;
  readonly succeeded: number;
  readonly searchError?: string;
}

/** A model that was refused one search among several still answers from the others, as it would for any user. */
export function outcomeOf({ failure, tried, succeeded, searchError }: Searching): Pick<Answer, 'outcome' | 'failure'> {
  if (failure !== undefined) return { outcome: 'failed', failure };
  if (tried === 0) return { outcome: 'not-searched' };
  return succeeded > 0 ? { outcome: 'searched' } : { outcome: 'failed', failure: searchError ?? 'its search failed' };
}
