import { examples, workspaceOf, type Program } from '../command.js';

export function addClose(program: Program): void {
  program
    .command('close')
    .description('end an open round as it stands: whatever is unsettled stays unknown')
    .argument('<name>', 'the topic')
    .addHelpText('after', examples('close bees'))
    .action(async (name) => {
      const { closeRound } = await import('../../rounds/collect/round.js');
      const { showSummary } = await import('../rounds.js');
      process.exitCode = showSummary(name, await closeRound(await workspaceOf(program), name));
    });
}
