/**
 * The second way of asking an engine, beside the planner. A sampled source is never read to its end: `top.ts` reads
 * the first results of the query as it was typed, and `answers.ts` puts questions to an answer engine, each several
 * times. Both go through the planner's client, so budgets, pace, evidence and secrets are the same.
 */
import type { SearchResult } from '../../model/search.js';
import { EngineClient } from '../client/engine-client.js';
import { problemDuring } from '../client/halt.js';
import { prepareEngine } from '../client/prepared-engine.js';
import { previewWith } from '../client/preview.js';
import type { EngineSetup } from '../engine-setup.js';
import type { Preview, PreviewContext, SearchContext } from '../source.js';
import { answerSampler } from './answers.js';
import type { Sampler } from './sampler.js';
import type { Sampling } from './settings.js';
import { topSampler } from './top.js';

const samplerFor = (setup: EngineSetup, sample: Sampling): Sampler =>
  sample.kind === 'top' ? topSampler(setup, sample.top) : answerSampler(setup, sample);

export async function searchSample(
  setup: EngineSetup,
  sample: Sampling,
  context: SearchContext,
): Promise<SearchResult> {
  const sampler = samplerFor(setup, sample);
  const client = EngineClient.resuming(setup, context);
  const problem = await problemDuring(async () => {
    await sampler.search(await prepareEngine(setup, client, context.log), context);
  }).finally(() => client.close());
  const { requests, answered } = client;
  const cost = sampler.cost(requests, context);
  return { finished: problem === undefined, exhaustive: false, problem, answered, requests, cost };
}

export const previewSample = (setup: EngineSetup, sample: Sampling, context: PreviewContext): Promise<Preview> =>
  previewWith(setup, context, (engine) => samplerFor(setup, sample).preview(engine, context));
