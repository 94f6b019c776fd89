import { topicNames } from '../../workspace/topic-file.js';
import { workspaceAt, type Workspace } from '../../workspace/workspace.js';
import { Cancelled, choose, tell } from './ask.js';

const FOR_ONE_TOPIC = new Set(['run', 'report', 'edit']);

async function nextCommand(workspace: Workspace): Promise<string[] | undefined> {
  const names = topicNames(workspace);
  const offers: [string, string, boolean][] = [
    ['See how the topics stand', 'status', names.length > 0],
    ['Define a new topic', 'new', true],
    ['Collect a round', 'run', names.length > 0],
    ["Read a topic's results", 'report', names.length > 0],
    ['Explore the results in a browser', 'serve', names.length > 0],
    ['Change a topic', 'edit', names.length > 0],
    ['Have this computer collect the rounds when they are due', 'schedule install', names.length > 0],
    ['Test keys, engines and the scheduler', 'doctor', names.length > 0],
    ['See a demonstration, which needs no network', 'demo', names.length === 0],
    ['List every command', '--help', true],
    ['Leave', '', true],
  ];
  const choices = offers.flatMap(([name, value, applies]) => (applies ? { name, value } : []));
  const chosen = await choose('What would you like to do?', choices);
  if (!FOR_ONE_TOPIC.has(chosen)) return chosen ? chosen.split(' ') : undefined;
  const topics = names.map((name) => ({ name, value: name }));
  return [chosen, names.length === 1 ? String(names[0]) : await choose('Which topic?', topics)];
}

/** Offers the common commands until the user leaves. Each is shown as it would be typed, so that they learn it. */
export async function menu(dir: string | undefined, run: (args: string[]) => Promise<void>): Promise<void> {
  const workspace = workspaceAt(dir ?? '.');
  tell(`topictrail follows a topic on the Web for years.\nWorkspace: ${workspace.dir}`);
  for (;;) {
    tell('');
    const args = await nextCommand(workspace).catch((error: unknown) => {
      if (!(error instanceof Cancelled)) throw error;
    });
    if (!args) return;
    tell(`$ topictrail ${args.join(' ')}`);
    await run(dir === undefined ? args : ['--dir', dir, ...args]);
    process.exitCode = undefined;
  }
}
