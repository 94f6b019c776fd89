import { existsSync, readdirSync, statSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { isLive } from '../model/facts.js';
import { capabilitiesOf, describeCost } from '../model/search.js';
import { queryOf } from '../query/parse.js';
import { requireClockAfter } from '../rounds/order.js';
import { createSource, describeSources, type SourceDefinition } from '../sources/catalog.js';
import type { SelfTest } from '../sources/source.js';
import { listed } from '../analysis/wording.js';
import { counted } from '../system/printable.js';
import { sumOf } from '../system/sum.js';
import { requireSameQuery, type Topic } from '../workspace/topic.js';
import { archiveFolder, type Workspace } from '../workspace/workspace.js';
import { requireTools } from '../visit/tools.js';
import { roundsOf } from './due-work.js';
import { explain, withoutSecrets, type Environment } from '../system/secrets.js';
import { note, ok, problem, warning, type Diagnosis } from './diagnosis.js';

export interface TestOptions {
  /** Contact no server. */
  readonly offline?: boolean;
  /** Also test each engine's paging and operators, which takes a few more requests. */
  readonly selfTest?: boolean;
  readonly signal?: AbortSignal;
}

const LEAST_FREE_BYTES = 100e6;
const AMPLE_FREE_BYTES = 1e9;
const AMPLE_FREE_ROUNDS = 3;

const size = (bytes: number): string =>
  bytes < 1e9 ? `${Math.ceil(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;

function bytesIn(folder: string): number {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  return sumOf(names, (name) => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0);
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

function diagnosisOf(
  name: string,
  { checks, problem: failure, requests, cost }: SelfTest,
  env: Environment,
): Diagnosis {
  const said = (passed: boolean | undefined, opening: string): string[] => {
    const names = checks.filter((check) => check.passed === passed).map((check) => check.name);
    return names.length > 0 ? [`${opening} ${listed(names)}.`] : [];
  };
  if (failure && checks.length === 0) return problem(`${name}: ${withoutSecrets(failure, env)}`);
  if (checks.length === 0) return ok(`${name} answers, but has no results to test its paging and operators with.`);
  const faults = said(false, 'It failed the test of');
  const lines = [
    `${name} answers.`,
    ...said(true, 'It passed the test of'),
    ...faults,
    ...said(undefined, 'Its results could not settle'),
    ...(failure ? [`The test was cut short. ${withoutSecrets(failure, env)}`] : []),
    `This took ${counted(requests, 'request')}${cost ? `: ${describeCost(cost)} at the list price` : ''}.`,
  ];
  if (faults.length === 0) return (failure ? warning : ok)(lines.join(' '));
  return warning(`${lines.join(' ')}\nRounds test operators before they use them, but may cost more or find less.`);
}

async function testSource(
  workspace: Workspace,
  { query }: Topic,
  definition: SourceDefinition,
  { offline, selfTest, signal = new AbortController().signal }: TestOptions,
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
    const context = { query: queryOf(query), typedQuery: query, env, clock, signal, brief: true };
    if (selfTest && source.selfTest) return diagnosisOf(name, await source.selfTest(context), env);
    const preview = await source.preview(context);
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
