import { z } from 'zod';
import { DAY, DURATION, parseDuration } from '../system/duration.js';
import { InputError } from '../system/errors.js';
import { FETCH_DEFAULTS } from '../model/visit.js';
import { normalForm } from '../query/normal-form.js';
import { parseQuery } from '../query/parse.js';
import { sourceSchema, type SourceDefinition } from '../sources/catalog.js';
import type { Engine } from '../sources/engine.js';
import { webArchivesSchema } from '../sources/web-archives/settings.js';
import { alertsSchema } from './alerts.js';
import { checkTimeZone, parseSchedule } from './schedule.js';

/** A refinement that passes on the message and advice of a parser. */
const parsing =
  (parse: (text: string) => unknown) =>
  (text: string, context: z.RefinementCtx): void => {
    try {
      parse(text);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      context.addIssue({ code: 'custom', message: [error.message, error.advice].filter(Boolean).join('\n') });
    }
  };

function duration(fallback: string, { least = 0 } = {}): z.ZodDefault<z.ZodString> {
  return z
    .string({ error: `Write a number and a unit in quotes, such as "${fallback}".` })
    .superRefine(
      parsing((text) => {
        const ms = parseDuration(text);
        if (ms < least || ms > 7 * DAY) throw new InputError(`"${text}" is not between ${least}ms and 7d.`);
      }),
    )
    .meta({ pattern: DURATION.source })
    .default(fallback);
}

const fetch = z.strictObject({
  hostDelay: duration(FETCH_DEFAULTS.hostDelay).describe(
    'The pause between requests to one host. "0s" also allows several at once.',
  ),
  timeout: duration(FETCH_DEFAULTS.timeout, { least: 1 }).describe(
    'How long a server may be silent. A whole download may take four times as long.',
  ),
  secondAttempt: duration(FETCH_DEFAULTS.secondAttempt).describe(
    'The least time between a failure and its second attempt.',
  ),
  allowPrivate: z
    .boolean()
    .default(FETCH_DEFAULTS.allowPrivate)
    .describe('Permit documents on loopback and private addresses.'),
  maxMegabytes: z
    .number()
    .positive()
    .max(500)
    .default(FETCH_DEFAULTS.maxMegabytes)
    .describe('The most that one body may decode to.'),
});

const moves = z.strictObject({
  guesses: z
    .int()
    .nonnegative()
    .default(300)
    .describe('The most requests in one round that look for lost pages at new addresses. 0 makes none.'),
  search: z.string().optional().describe('The name of a source to ask for lost pages, within its budget.'),
});

function distinctNames(sources: readonly SourceDefinition[], context: z.RefinementCtx): void {
  const taken = new Set<string>();
  sources.forEach(({ name, formerNames }, place) => {
    for (const each of new Set([name, ...formerNames])) {
      const message = `Two sources go by "${each}". Give each its own "name".`;
      if (taken.has(each)) context.addIssue({ code: 'custom', path: [place], message });
      taken.add(each);
    }
  });
}

const settings = {
  $schema: z.string().optional().describe('Where an editor finds this schema.'),
  description: z.string().optional().describe('A note for people. It appears in the report.'),
  query: z
    .string()
    .superRefine(parsing((text) => normalForm(parseQuery(text))))
    .optional()
    .describe('What a document must satisfy. With no query, every readable document matches.'),
  match: z
    .enum(['words', 'substring'])
    .default('words')
    .describe('Whether a term must be a whole word, or may be any part of one.'),
  schedule: z
    .string()
    .superRefine(parsing(parseSchedule))
    .optional()
    .describe('When rounds are due: a period, an interval or a cron expression. With none, they are run by hand.')
    .meta({ examples: ['yearly', 'monthly', 'weekly', 'daily', '6 months', '12h', '30 2 * * MON'] }),
  timeZone: z
    .string()
    .superRefine(parsing(checkTimeZone))
    .default('UTC')
    .describe('The time zone of the schedule, such as "Europe/Berlin".'),
  alerts: alertsSchema.optional().describe('Who is told of each round and each failure.'),
  archives: webArchivesSchema
    .optional()
    .describe('The web archives for past rounds and copies, tried in order. The default is the Wayback Machine.'),
  fetch: fetch.prefault({}).describe('How to download.'),
  moves: moves.prefault({}).describe('How to look for pages that have moved.'),
  ocr: z
    .string()
    .regex(/^[\w/-]+(\+[\w/-]+)*$/, 'Name Tesseract\'s languages, such as "eng" or "eng+deu".')
    .optional()
    .describe('Read scans and images with Tesseract, in these languages: "eng", or "eng+deu".'),
  render: z.boolean().default(false).describe('Render script-only pages with Chromium.'),
};

type TopicSchema = z.ZodObject<typeof settings & { sources: z.ZodArray<z.ZodType<SourceDefinition>> }, z.core.$strict>;

/** The schema of a topic file. `engines` are a library user's own adapters. */
export const topicSchema = (engines?: readonly Engine[]): TopicSchema =>
  z.strictObject({
    ...settings,
    sources: z
      .array(sourceSchema(engines), { error: 'List the sources in square brackets. An imported study may have [].' })
      .superRefine(distinctNames)
      .describe('Where URLs come from: engines, lists and crawls.'),
  });

/** A topic file's content, with every default filled in. */
export type TopicDefinition = z.output<TopicSchema>;
