import { z } from 'zod';
import { identify } from '../../model/url.js';

export const WAYBACK_URL = 'https://web.archive.org';

const address = z
  .string({ error: 'A pywb archive needs the address of its collection, such as "https://arquivo.pt/wayback".' })
  .refine((text) => identify(text) !== undefined, { error: 'Write an http or https address.', abort: true })
  .refine((text) => !new URL(text).username && !new URL(text).password, 'A topic must hold no password or key.')
  .refine((text) => !/[?#]/.test(text), 'Write the address without a question mark or "#".');

const requestsPerSecond = z
  .number()
  .positive()
  .optional()
  .describe("How fast it may be asked. The default is within the archive's own limits.");

const wayback = z.strictObject({
  type: z.literal('wayback').describe("The Internet Archive's Wayback Machine."),
  url: address.default(WAYBACK_URL).describe('Its origin.'),
  requestsPerSecond,
});

const pywb = z.strictObject({
  type: z.literal('pywb').describe('A collection that pywb serves, as at Arquivo.pt and most national archives.'),
  url: address.describe('The address of the collection, such as "https://arquivo.pt/wayback".'),
  requestsPerSecond,
});

const webArchive = z.discriminatedUnion('type', [wayback, pywb], {
  error: 'A web archive is { "type": "wayback" }, or { "type": "pywb", "url": "https://host/collection" }.',
});

export type WebArchiveSettings = z.output<typeof webArchive>;

/** The schema of a topic's `archives`. */
export const webArchivesSchema = z
  .array(webArchive, { error: 'List the web archives in square brackets.' })
  .min(1, 'List at least one web archive, or leave this out to use the Wayback Machine.');

export const DEFAULT_WEB_ARCHIVES: readonly WebArchiveSettings[] = [{ type: 'wayback', url: WAYBACK_URL }];
