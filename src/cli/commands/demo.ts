import { join } from 'node:path';
import { examples, type Program } from '../command.js';
import { interruptibly } from '../exit.js';
import { print } from '../output.js';
import { writeReport } from './report.js';

export function addDemo(program: Program): void {
  program
    .command('demo')
    .description('run a whole study on a simulated web, offline, in ./topictrail-demo or --dir')
    .addHelpText('after', examples('demo', 'demo --dir practice'))
    .action(async () => {
      const { DEMO, runDemo } = await import('../../demo/demo.js');
      const { workspaceAt } = await import('../../workspace/workspace.js');
      const { showSummary } = await import('../rounds.js');
      const { dir = 'topictrail-demo' } = program.opts();
      const workspace = workspaceAt(dir);
      print('Six yearly rounds on a simulated web. Every page and engine is made up, and nothing leaves this machine.');
      await interruptibly('Run it again to start from the beginning.', async (signal) => {
        for await (const summary of runDemo(workspace, signal)) showSummary(DEMO, summary);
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
    });
}
