/**
 * The second way of asking an engine, beside the planner. A sampled source is never read to its end: `top.ts` reads
 * the first results of the query as it was typed, and `answers.ts` puts questions to an answer engine, each several
 * times. Both go through the planner's client, so budgets, pace, evidence and secrets are the same.
 */
import type { SearchResult } from '../../model/search.js';
import { sumOf } from '../../system/sum.js';
import { EngineClient } from '../client/engine-client.js';
import { Halt } from '../client/halt.js';
import { prepareEngine } from '../client/prepared-engine.js';
import type { EngineSetup } from '../engine-setup.js';
import type { Preview, PreviewContext, SearchContext } from '../source.js';
import { answerSampler } from './answers.js';
import type { Sampler } from './sampler.js';
import type { Sampling } from './settings.js';
import { topSampler } from './top.js';

const samplerFor = (setup: EngineSetup, sample: Sampling): Sampler =>
  sample.kind === 'top' ? topSampler(setup, sample.top) : answerSampler(setup, sample);

function problemOf(error: unknown): string {
  if (error instanceof Halt) return error.message;
  throw error;
}

export async function searchSample(
  setup: EngineSetup,
  sample: Sampling,
  context: SearchContext,
): Promise<SearchResult> {
  const sampler = samplerFor(setup, sample);
  const { log } = context;
  const client = new EngineClient(setup, context, { spent: sumOf(log.chunks(), ({ requests }) => requests) });
  let problem: string | undefined;
  try {
    let setupChunk: number | undefined;
    const engine = await prepareEngine(setup, client, (spent) => {
      setupChunk ??= log.open({ purpose: 'setup', query: '' });
      log.record(setupChunk, spent);
    });
    await sampler.search(engine, context);
  } catch (error) {
    problem = problemOf(error);
  } finally {
    client.close();
  }
  const { requests, answered } = client;
  const cost = sampler.cost(requests, context);
  return { finished: problem === undefined, exhaustive: false, problem, answered, requests, cost };
}

export async function previewSample(setup: EngineSetup, sample: Sampling, context: PreviewContext): Promise<Preview> {
  const sampler = samplerFor(setup, sample);
  const client = new EngineClient(setup, context, { retries: false });
  try {
    const preview = await sampler.preview(await prepareEngine(setup, client, () => {}), context);
    return { ...preview, requests: client.requests };
  } catch (error) {
    return { problem: problemOf(error), results: [], requests: client.requests };
  } finally {
    client.close();
  }
}
