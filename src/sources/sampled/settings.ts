import { z } from 'zod';
import type { Engine } from '../engine.js';

/** Seven or eight answers measure how often a page is cited to within about ten points (Schulte and others 2026). */
const REPEATS = 8;

const top = z.int().positive().optional().describe('Read only so many results of the query as it is written, unsplit.');
const model = z
  .string({ error: 'An answer engine needs the name of a "model" (--model), as its vendor writes it.' })
  .trim()
  .min(1)
  .describe('The model that answers, as its vendor names it.');
const questions = z
  .array(z.string().trim().min(1), {
    error: 'List the "questions" to ask (--question), such as ["Who studies wild bees?"].',
  })
  .min(1)
  .refine(
    (all) => new Set(all).size === all.length,
    'A question is listed twice. To ask it more often, raise "repeats".',
  )
  .describe('The questions to put to it in each round.');
const repeats = z.int().positive().optional().describe(`How often each question is asked. The default is ${REPEATS}.`);

/** The keys of a source's entry that make it a sampled source. */
interface SampleEntry {
  readonly top?: number;
  readonly cap?: number;
  readonly model?: string;
  readonly questions?: readonly string[];
  readonly repeats?: number;
}

/** Those of the keys that an engine can take. */
export function sampleSettings({ answers }: Engine): object {
  return {
    ...(!answers?.only && { top }),
    ...(answers && { questions: answers.only ? questions : questions.optional(), repeats }),
    ...(answers?.takesModel && { model: answers.only ? model : model.optional() }),
  };
}

export function checkSample({ limits, answers }: Engine, entry: SampleEntry, context: z.RefinementCtx): void {
  const refuse = (key: keyof SampleEntry, message: string): void =>
    context.addIssue({ code: 'custom', path: [key], message });
  const cap = entry.cap ?? limits.cap ?? Infinity;
  if (entry.top !== undefined && entry.top > cap)
    refuse('top', `This engine gives at most ${cap} results for one query.`);
  if (entry.top !== undefined && entry.questions)
    refuse('top', 'A source has either "top" or "questions". Add a second source for the other.');
  if (entry.repeats !== undefined && !entry.questions)
    refuse('repeats', 'Only "questions" are repeated, and there are none.');
  if (entry.questions && answers?.takesModel && !entry.model) refuse('model', 'Name the model that is to answer.');
}

export interface Questions {
  readonly questions: readonly string[];
  readonly repeats: number;
  readonly model?: string;
}

export type Sampling = ({ readonly kind: 'top'; readonly top: number } | ({ readonly kind: 'answers' } & Questions)) & {
  /** What shapes the sample, for the source's profile. */
  readonly settings: object;
  /** The requests of a round, where they are known before it. */
  readonly planned?: number;
};

export function sampleOf(entry: SampleEntry): Sampling | undefined {
  if (entry.top !== undefined) return { kind: 'top', top: entry.top, settings: { top: entry.top } };
  if (!entry.questions) return undefined;
  const asked = { questions: entry.questions, repeats: entry.repeats ?? REPEATS, model: entry.model };
  // More repeats, or another order, measure the same thing.
  const settings = { model: asked.model, questions: asked.questions.toSorted().join(' | ') };
  return { kind: 'answers', ...asked, settings, planned: asked.questions.length * asked.repeats };
}
