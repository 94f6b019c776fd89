import { once } from 'node:events';
import { startExplorer } from '../../explorer/explorer.js';
import type { Workspace } from '../../topic/workspace.js';
import { print, say } from '../output.js';
import { viewOf, type ViewFlags } from '../view-flags.js';

export interface ServeFlags extends ViewFlags {
  readonly port?: number;
}

export async function serveCommand(workspace: Workspace, topic: string | undefined, flags: ServeFlags): Promise<void> {
  const explorer = await startExplorer(workspace, { topic, port: flags.port, view: viewOf(flags) });
  const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  print(explorer.url);
  say('Open that address in a browser. Only this machine can reach it. Press Ctrl-C to stop.');
  await stopped;
  await explorer.close();
}
