import { join } from 'node:path';
import type { Command } from 'commander';
import { DEMO, runDemo } from '../../demo/demo.js';
import { workspaceAt } from '../../workspace/workspace.js';
import { announce } from '../collecting.js';
import { interruptibly } from '../interrupt.js';
import { print } from '../output.js';
import { writeReport } from './report.js';

export async function demoCommand(_flags: object, command: Command): Promise<void> {
  const { dir = 'topictrail-demo' } = command.optsWithGlobals<{ dir?: string }>();
  const workspace = workspaceAt(dir);
  print('Six yearly rounds on a simulated web. Every page and engine is made up, and nothing leaves this machine.');
  await interruptibly('Run it again to start afresh.', async (signal) => {
    for await (const summary of runDemo(workspace, signal)) announce(DEMO, summary);
  });

  const page = join(dir, `${DEMO}.html`);
  await writeReport(workspace, DEMO, { out: page });
  print('');
  await writeReport(workspace, DEMO, {});
  const there = `topictrail --dir ${/\s/.test(dir) ? `"${dir}"` : dir}`;
  print(
    `\nAll of that was simulated. The report with its charts is ${page}. To look further:\n` +
      `  ${there} serve\n  ${there} export ${DEMO} classes\nTo study a real topic:\n  topictrail new`,
  );
}
