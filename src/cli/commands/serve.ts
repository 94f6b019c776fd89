import { once } from 'node:events';
import { examples, workspaceOf, type Program } from '../command.js';
import { port } from '../flags.js';
import { print, say } from '../output.js';
import { viewOf, withReportFlags } from '../view-flags.js';

export function addServe(program: Program): void {
  const command = program
    .command('serve')
    .description('browse studies, URLs and changes, on this machine only')
    .argument('[name]', 'the topic to open at')
    .option('--port <port>', 'listen on this port, or 0 for any (default: 8735, or any if that is taken)', port);
  withReportFlags(command)
    .addHelpText('after', examples('serve', 'serve bees --port 8080 --by url'))
    .action(async (topic, flags) => {
      const { startExplorer } = await import('../../explorer/explorer.js');
      const workspace = await workspaceOf(program);
      const explorer = await startExplorer(workspace, { topic, port: flags.port, view: viewOf(flags) });
      const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
      print(explorer.url);
      say('Open that address in a browser. Only this machine can reach it. Press Ctrl-C to stop.');
      await stopped;
      await explorer.close();
    });
}
