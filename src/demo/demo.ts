/**
 * A whole study in a minute, with no network. `simulation.ts` serves a made-up Web (`web.ts`, whose pages come from
 * `prose.ts` and `documents.ts`) and three engines (`engine.ts`) through one local proxy, and moves them on a year
 * before each round. The rounds themselves are collected by the same code as those of any topic.
 */
import { existsSync, rmSync } from 'node:fs';
import { systemClock, type Clock } from '../system/clock.js';
import { InputError } from '../system/errors.js';
import type { RoundSummary } from '../rounds/progress.js';
import { runRound } from '../rounds/collect/round.js';
import { readWrittenTopic, writeTopic } from '../workspace/topic-file.js';
import { archiveFolder, topicFile, type Workspace } from '../workspace/workspace.js';
import { DEMO_TOPIC, startSimulation } from './simulation.js';

export const DEMO = 'demo';

/** Removes the archive of an earlier demo, but never that of a real study with the same name. */
function removeEarlierDemo(workspace: Workspace): void {
  const file = topicFile(workspace, DEMO);
  const archive = archiveFolder(workspace, DEMO);
  const isOurs = existsSync(file) && readWrittenTopic(workspace, DEMO).written.description === DEMO_TOPIC.description;
  if (!isOurs && (existsSync(file) || existsSync(archive))) {
    throw new InputError(`${workspace.dir} has a topic "${DEMO}" of your own.`, 'Name another folder with --dir.');
  }
  rmSync(archive, { recursive: true, force: true });
}

function clockFrom(date: number): Clock {
  const shift = date - Date.now();
  return { ...systemClock, now: () => Date.now() + shift };
}

/** Yields each round as it is stored. */
export async function* runDemo(workspace: Workspace, signal?: AbortSignal): AsyncIterable<RoundSummary> {
  removeEarlierDemo(workspace);
  writeTopic(workspace, DEMO, DEMO_TOPIC);
  const simulation = await startSimulation();
  try {
    for (const { year, date } of simulation.years()) {
      const simulated = { ...workspace, env: { HTTP_PROXY: simulation.proxy }, clock: clockFrom(date) };
      yield await runRound(simulated, DEMO, { label: String(year), signal });
    }
  } finally {
    simulation.close();
  }
}
