import type { Command } from 'commander';
import { DEMO, runDemo } from '../../demo/demo.js';
import { workspaceAt } from '../../topic/workspace.js';
import { announce } from '../collecting.js';
import { interruptibly } from '../interrupt.js';
import { print } from '../output.js';

export async function demo(_flags: object, command: Command): Promise<void> {
  const { dir = 'topictrail-demo' } = command.optsWithGlobals<{ dir?: string }>();
  const workspace = workspaceAt(dir);
  print(
    'A study of a simulated web, over six years. Every page and engine is made up, and nothing leaves this machine.',
  );
  await interruptibly('Run it again to start afresh.', async (signal) => {
    for await (const summary of runDemo(workspace, signal)) announce(DEMO, summary);
  });
}
