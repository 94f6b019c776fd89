import { z } from 'zod';
import type { Cost } from '../model/search.js';
import type { Source } from './source.js';

/** What a person should know before choosing a type of source. */
export interface SourceDescription {
  /** Its `type` in a topic file. */
  readonly type: string;
  readonly kind: 'engine' | 'list' | 'crawl';
  /** One line for a menu. */
  readonly summary: string;
  /** The address used when a topic gives no `url`. */
  readonly url?: string;
  /** Whether a topic must give a `url`. */
  readonly needsUrl: boolean;
  /** Whether it is an answer engine, to which a topic must give `questions` and a `model`. */
  readonly needsQuestions?: boolean;
  /** The environment variable that holds its key, and where a key is to be had. */
  readonly key?: {
    readonly variable: string;
    readonly required: boolean;
    readonly from?: string;
    /** The key that the vendor publishes for everyone, used when none is set. It is never masked. */
    readonly shared?: string;
  };
  /** The most results that one query gives. */
  readonly cap?: number;
  /** The list price of 1,000 requests. */
  readonly price?: Cost;
  /** The requests allowed in a round when a topic gives no `budget`. */
  readonly budget?: number;
  /** How the vendor's terms restrict keeping results. It is to be shown when the source is chosen. */
  readonly storageTerms?: string;
}

/** One entry of a topic's `sources`. Each type adds keys of its own. */
export interface SourceDefinition {
  readonly type: string;
  readonly name: string;
  readonly formerNames: readonly string[];
  readonly url?: string;
  readonly [key: string]: unknown;
}

export interface SourceType {
  readonly description: SourceDescription;
  readonly schema: z.ZodObject;
  /** `dir` is the workspace, against which file names are read. */
  create(definition: SourceDefinition, dir: string): Source;
}

// Tables list sources separated by spaces, and the `classes` table has a column for each beside its own.
const name = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}\p{M}._-]{0,63}$/u, 'Use up to 64 letters, digits, dots, hyphens and underscores.')
  .refine((text) => !['round', 'url', 'fate'].includes(text), 'Tables have a column of this name. Choose another.');

/** The schema of one type's entries: the keys that all sources share, and its own. */
export function entrySchema<Shape extends z.ZodRawShape>(
  { type, summary }: SourceDescription,
  shape: Shape,
): z.ZodObject<Shape & { name: z.ZodDefault<z.ZodString> }> {
  return z
    .strictObject({
      type: z.literal(type).describe(summary),
      name: name.default(type).describe('The name in tables and reports. The default is the type.'),
      formerNames: z.array(name).default([]).describe('Earlier names of this source, whose history it keeps.'),
      ...shape,
    })
    .describe(summary) as never;
}
