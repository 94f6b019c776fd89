import type { EngineSetup } from '../engine-setup.js';
import type { Preview, PreviewContext } from '../source.js';
import { EngineClient } from './engine-client.js';
import { problemDuring } from './halt.js';
import { prepareEngine, type PreparedEngine } from './prepared-engine.js';

/** Makes a preview from what `ask` finds, or from the problem that halted it. Nothing is stored, or tried twice. */
export async function previewWith(
  setup: EngineSetup,
  context: PreviewContext,
  ask: (engine: PreparedEngine) => Promise<Omit<Preview, 'requests'>>,
): Promise<Preview> {
  const client = new EngineClient(setup, context, { retries: false });
  let found: Omit<Preview, 'requests'> = { results: [] };
  const problem = await problemDuring(async () => {
    found = await ask(await prepareEngine(setup, client));
  }).finally(() => client.close());
  return { ...found, problem, requests: client.requests };
}
