import { once } from 'node:events';
import type { Command } from 'commander';
import { startExplorer } from '../../explorer/explorer.js';
import { print, say } from '../output.js';
import { viewOf, type ViewFlags } from '../view-flags.js';
import { workspaceOf } from '../workspace.js';

export interface ServeFlags extends ViewFlags {
  readonly port?: number;
}

export async function serveCommand(topic: string | undefined, flags: ServeFlags, command: Command): Promise<void> {
  const explorer = await startExplorer(workspaceOf(command), { topic, port: flags.port, view: viewOf(flags) });
  const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  print(explorer.url);
  say('Open that address in a browser. Only this machine can reach it. Press Ctrl-C to stop.');
  await stopped;
  await explorer.close();
}
