import { z } from 'zod';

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
