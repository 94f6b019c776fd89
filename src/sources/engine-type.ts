import { z } from 'zod';
import { identify } from '../model/url.js';
import { urlWithoutKeys } from '../system/secrets.js';
import { MINUTE } from '../system/duration.js';
import type { Engine } from './engine.js';
import type { EngineSetup } from './engine-setup.js';
import { checkSample, sampleOf, sampleSettings, type Sampling } from './sampled/settings.js';
import type { PastUrls, Source } from './source.js';
import { entrySchema, type SourceDescription, type SourceType } from './source-type.js';

/** The requests that a paid engine may make in a round, unless its adapter or the topic says otherwise. */
const PAID_BUDGET = 1000;
/** An answer costs many times as much as a result page. */
const ANSWER_BUDGET = 50;
/** A model may think and search for minutes, and an answer that is given up on is still paid for. */
const ANSWER_TIMEOUT = 5 * MINUTE;

const address = z
  .string({ error: 'This type of source needs the address of its server, such as "http://127.0.0.1:8888".' })
  .refine((text) => identify(text) !== undefined, { error: 'Write an http or https address.', abort: true })
  .refine((text) => !new URL(text).username && !new URL(text).password, 'A topic must hold no password or key.')
  .describe("The address of the engine's server.");

/** The settings that every engine has. */
const commonSettings = {
  cap: z.int().positive().optional().describe('The most results that one query gives. Larger queries are split.'),
  requestsPerSecond: z.number().positive().optional().describe('How fast the engine may be asked.'),
  budget: z.int().nonnegative().optional().describe('The most requests in one round.'),
  probes: z
    .boolean()
    .optional()
    .describe('Ask for every absent page, within the budget, even where a random sample would do.'),
  noiseFloor: z.boolean().optional().describe('Ask a sample of chunks twice, to measure how much the answers vary.'),
  index: z.string().min(1).optional().describe('Whose index answers. Two sources of one index count as one list.'),
  scope: z.string().min(1).optional().describe('What is searched: "web", "scholarly", or the name of a collection.'),
};

/** An object without its undefined values, so that spreading it overwrites nothing with them. */
const defined = <T extends object>(values: T): Partial<T> =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Partial<T>;

const asScalar = (value: unknown): string | number | boolean =>
  typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean' ? value : JSON.stringify(value);

function pastOf(setup: EngineSetup): PastUrls | undefined {
  const url = setup.engine.webArchive?.(setup.url);
  if (url === undefined) return undefined;
  return {
    kind: 'search',
    webArchive: { type: 'pywb', url, requestsPerSecond: setup.limits.requestsPerSecond },
    search: async (context, period) => (await import('./search-by-date.js')).searchByDate(setup, context, period),
  };
}

/** The catalog is loaded to read any topic, and the code that asks an engine only when it is needed. */
function waysToAsk(
  setup: EngineSetup,
  sample: Sampling | undefined,
): Pick<Source, 'search' | 'lookUp' | 'preview' | 'selfTest'> {
  if (sample) {
    return {
      search: async (context) => (await import('./sampled/sampled.js')).searchSample(setup, sample, context),
      preview: async (context) => (await import('./sampled/sampled.js')).previewSample(setup, sample, context),
      ...(sample.kind === 'top' && { selfTest: selfTestOf(setup) }),
    };
  }
  return {
    search: async (context) => (await import('./planner/search.js')).searchEngine(setup, context),
    lookUp: async (context, use) => (await import('./look-up.js')).withLookUp(setup, context, use),
    preview: async (context) => (await import('./planner/preview.js')).previewEngine(setup, context),
    selfTest: selfTestOf(setup),
  };
}

const selfTestOf =
  (setup: EngineSetup): NonNullable<Source['selfTest']> =>
  async (context) =>
    (await import('./self-test.js')).testEngine(setup, context);

/** The type of source that an adapter gives. */
export function engineType(engine: Engine): SourceType {
  const { type, summary, key, price, storageTerms } = engine;
  const answersOnly = engine.answers?.only === true;
  const description: SourceDescription = {
    type,
    kind: 'engine',
    summary,
    needsUrl: engine.url === undefined,
    ...defined({ url: engine.url, key, cap: engine.limits.cap, price, storageTerms }),
    ...defined({ needsQuestions: answersOnly || undefined }),
    ...defined({ budget: engine.budget ?? (answersOnly ? ANSWER_BUDGET : price && PAID_BUDGET) }),
  };
  const common = { url: description.needsUrl ? address : address.optional(), ...commonSettings };
  const schema = entrySchema(description, {
    ...common,
    ...sampleSettings(engine),
    ...(engine.settings?.shape as object),
  }).superRefine((entry, context) => checkSample(engine, entry, context));

  return {
    description,
    schema,
    create(definition) {
      const entry = schema.parse(definition);
      const url = (entry.url ?? engine.url ?? '').trim().replace(/\/+$/, '');
      const settings = engine.settings?.parse(definition) ?? {};
      const sample = sampleOf(entry);
      const asksQuestions = sample?.kind === 'answers';
      const budget = entry.budget ?? (asksQuestions ? ANSWER_BUDGET : description.budget);
      const setup: EngineSetup = {
        engine,
        url,
        settings,
        limits: defined({ cap: entry.cap, requestsPerSecond: entry.requestsPerSecond }),
        budget: budget ?? Infinity,
        timeout: asksQuestions ? ANSWER_TIMEOUT : undefined,
        probes: entry.probes ?? false,
        noiseFloor: entry.noiseFloor ?? false,
      };
      const shownUrl = urlWithoutKeys(url);
      // A change in any of these may change the results, so reports mark it.
      const shaping = defined({
        ...settings,
        url: entry.url && shownUrl,
        ...sample?.settings,
        cap: entry.cap,
        // What probes find counts as returned, except in a sample.
        probes: (!sample && entry.probes) || undefined,
      });
      return {
        name: entry.name,
        origin: URL.parse(url)?.origin,
        past: pastOf(setup),
        terms: { price, budget, storage: storageTerms, planned: sample?.planned },
        profile: {
          kind: 'engine',
          vendor: type,
          ...engine.profile(shownUrl, settings),
          ...defined({ index: entry.index, scope: entry.scope, sample: sample?.kind }),
          settings: Object.fromEntries(Object.entries(shaping).map(([name, value]) => [name, asScalar(value)])),
        },
        ...waysToAsk(setup, sample),
      };
    },
  };
}
