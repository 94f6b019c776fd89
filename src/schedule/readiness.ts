import { existsSync, readdirSync, statSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { isLive } from '../model/facts.js';
import { capabilitiesOf } from '../model/search.js';
import { parseQuery } from '../query/parse.js';
import { requireClockAfter } from '../rounds/order.js';
import { createSource, describeSources, type SourceDefinition } from '../sources/catalog.js';
import { requireSameQuery, type Topic } from '../workspace/topic.js';
import { archiveFolder, type Workspace } from '../workspace/workspace.js';
import { requireTools } from '../visit/tools.js';
import { roundsOf } from './due-work.js';
import { explain, withoutSecrets } from '../system/secrets.js';
import { note, ok, problem, warning, type Diagnosis } from './diagnosis.js';

export interface TestOptions {
  /** Contact no server. */
  readonly offline?: boolean;
  readonly signal?: AbortSignal;
}

const LEAST_FREE_BYTES = 100e6;
const AMPLE_FREE_BYTES = 1e9;
const AMPLE_FREE_ROUNDS = 3;

const size = (bytes: number): string =>
  bytes < 1e9 ? `${Math.ceil(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;

function bytesIn(folder: string): number {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  return names.reduce((sum, name) => sum + (statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0), 0);
}

function testDiskSpace(workspace: Workspace, name: string, collected: number): Diagnosis {
  const folder = archiveFolder(workspace, name);
  const { bavail, bsize } = statfsSync(existsSync(folder) ? folder : workspace.dir);
  const free = bavail * bsize;
  const usual = collected > 0 ? bytesIn(folder) / collected : 0;
  const text = `${size(free)} is free on the disk${usual > 0 ? `, and a round has taken about ${size(usual)}` : ''}.`;
  if (free < Math.max(LEAST_FREE_BYTES, usual)) return problem(`Only ${text}\nFree some space, or move the workspace.`);
  return free < Math.max(AMPLE_FREE_BYTES, AMPLE_FREE_ROUNDS * usual) ? warning(`Only ${text}`) : ok(text);
}

async function testSource(
  workspace: Workspace,
  { query }: Topic,
  definition: SourceDefinition,
  { offline, signal = new AbortController().signal }: TestOptions,
): Promise<Diagnosis> {
  const { env, clock, engines } = workspace;
  const { name, type } = definition;
  const { key } = describeSources(engines).find((each) => each.type === type) ?? {};
  if (key?.required && !env[key.variable]) {
    const from = key.from ? ` Keys come from ${key.from}` : '';
    return problem(`${name} needs a key.\nWrite ${key.variable}=… in .env.${from}`);
  }
  try {
    const source = createSource(definition, workspace);
    const { hasIndex, followsLinks } = capabilitiesOf(source.profile);
    const needsNetwork = hasIndex || followsLinks;
    if (!source.preview || (offline && needsNetwork)) return note(`${name} was not tested.`);
    const preview = await source.preview({
      query: query ? parseQuery(query) : undefined,
      env,
      clock,
      signal,
      brief: true,
    });
    if (preview.problem) return problem(`${name}: ${withoutSecrets(preview.problem, env)}`);
    return ok(`${name} ${hasIndex ? 'answers' : 'can be read'}.`);
  } catch (error) {
    signal.throwIfAborted();
    return problem(`${name}: ${explain(error, env)}`);
  }
}

/** Whether the topic's next round could be collected. An engine is asked as little as possible. */
export async function testReadiness(workspace: Workspace, topic: Topic, options: TestOptions): Promise<Diagnosis[]> {
  const diagnoses = await Promise.all(topic.sources.map((source) => testSource(workspace, topic, source, options)));
  try {
    const rounds = roundsOf(workspace, topic.name);
    diagnoses.push(testDiskSpace(workspace, topic.name, rounds.filter(isLive).length));
    requireSameQuery(topic, rounds);
    requireClockAfter(rounds, workspace.clock.now());
    await requireTools(topic, workspace.env);
  } catch (error) {
    diagnoses.push(problem(explain(error, workspace.env)));
  }
  return diagnoses;
}
