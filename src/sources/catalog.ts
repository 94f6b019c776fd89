import { z } from 'zod';
import { InputError } from '../system/errors.js';
import { suggest } from '../system/nearest.js';
import { crawl } from './crawl/crawl.js';
import { engineType } from './engine-type.js';
import type { Engine } from './engine.js';
import { anthropic } from './engines/anthropic.js';
import { arquivo } from './engines/arquivo.js';
import { brave } from './engines/brave.js';
import { elasticsearch } from './engines/elasticsearch.js';
import { europepmc } from './engines/europepmc.js';
import { marginalia } from './engines/marginalia.js';
import { mediawiki } from './engines/mediawiki.js';
import { mojeek } from './engines/mojeek.js';
import { openai } from './engines/openai.js';
import { openalex } from './engines/openalex.js';
import { opensearch } from './engines/opensearch.js';
import { perplexity } from './engines/perplexity.js';
import { searxng } from './engines/searxng.js';
import { serpapi } from './engines/serpapi.js';
import { serper } from './engines/serper.js';
import { you } from './engines/you.js';
import { list } from './lists/list.js';
import { saved } from './lists/saved.js';
import type { SourceDefinition, SourceDescription, SourceType } from './source-type.js';
import type { Source } from './source.js';

export type { SourceDefinition, SourceDescription };

/** Engines that people ask for, and that have no API which may be used for this. */
const CLOSED: ReadonlyMap<string, string> = new Map([
  [
    'google',
    'Google\'s own search API is closed. For Google\'s results use "serpapi" or "serper", or "saved" for lists saved by hand.',
  ],
  [
    'gemini',
    "Gemini's terms forbid collecting and analysing the links in its answers. " +
      'For Google\'s AI Overviews, give "serpapi" some "questions".',
  ],
  [
    'bing',
    'Bing\'s search API was retired in 2025. Use "brave" or "mojeek", or "saved" for lists of Bing\'s results saved by hand.',
  ],
  [
    'duckduckgo',
    'DuckDuckGo has no API for its results. ' +
      'Use "searxng" with "engine": "duckduckgo", or "saved" for lists saved by hand.',
  ],
]);

/** Those that need no key come first. */
// prettier-ignore
const BUILT_IN: readonly Engine[] = [
  mediawiki, openalex, europepmc, arquivo, marginalia, searxng, brave, mojeek, serpapi, serper, you,
  opensearch, elasticsearch, openai, anthropic, perplexity,
];

/** A library user's adapter takes the place of ours of the same type. */
function typesWith(engines: readonly Engine[] = []): SourceType[] {
  const types = [...BUILT_IN.map(engineType), list, saved, crawl, ...engines.map(engineType)];
  return [...new Map(types.map((type) => [type.description.type, type])).values()];
}

function noSuchType(type: unknown, types: readonly SourceType[]): string {
  const names = types.map(({ description }) => description.type);
  if (typeof type !== 'string') return `A source needs a "type". Choose one of: ${names.join(', ')}.`;
  return CLOSED.get(type.toLowerCase()) ?? `"${type}" is not a type of source. ${suggest(type, names)}`;
}

/** Every type of source. `engines` are a library user's own adapters. */
export const describeSources = (engines?: readonly Engine[]): SourceDescription[] =>
  typesWith(engines).map(({ description }) => description);

/** The adapter of a type. A library user's own comes before ours. */
export const engineOfType = (type: string, engines: readonly Engine[]): Engine | undefined =>
  [...BUILT_IN, ...engines].findLast((engine) => engine.type === type);

/** How each adapter that takes a key is given it. */
export const keysOf = (engines: readonly Engine[]): NonNullable<Engine['key']>[] =>
  [...BUILT_IN, ...engines].flatMap(({ key }) => key ?? []);

/** The schema of one entry of a topic's `sources`. */
export function sourceSchema(engines?: readonly Engine[]): z.ZodType<SourceDefinition> {
  const types = typesWith(engines);
  return z.discriminatedUnion('type', types.map(({ schema }) => schema) as [z.ZodObject], {
    error: ({ input }) =>
      input instanceof Object && !Array.isArray(input)
        ? noSuchType('type' in input ? input.type : undefined, types)
        : 'A source is an object, such as { "type": "mediawiki" }.',
  }) as z.ZodType as z.ZodType<SourceDefinition>;
}

export interface SourceOptions {
  /** The workspace, against which file names are read. */
  readonly dir: string;
  readonly engines?: readonly Engine[];
}

export function createSource(definition: SourceDefinition, { dir, engines }: SourceOptions): Source {
  const types = typesWith(engines);
  const type = types.find(({ description }) => description.type === definition.type);
  if (!type) throw new InputError(noSuchType(definition.type, types));
  return type.create(definition, dir);
}
