import { existsSync, rmSync } from 'node:fs';
import { systemClock, type Clock } from '../system/clock.js';
import { InputError } from '../system/errors.js';
import type { RoundSummary } from '../rounds/progress.js';
import { runRound } from '../rounds/collect/round.js';
import { readWrittenTopic, writeTopic } from '../workspace/topic-file.js';
import { archiveFolder, topicFile, type Workspace } from '../workspace/workspace.js';
import { DEMO_TOPIC, startSimulation } from './simulation.js';

export const DEMO = 'demo';

/** Makes way for a new demo, but never at the cost of a real study. */
function removeEarlierDemo(workspace: Workspace): void {
  const [file, archive] = [topicFile(workspace, DEMO), archiveFolder(workspace, DEMO)];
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

/** Studies a simulated web through the same code as any topic, and yields each round as it is stored. */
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
