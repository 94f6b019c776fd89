import { examples, workspaceOf, type Program } from '../command.js';
import { interruptibly } from '../exit.js';
import { everyFewSeconds, say, warn } from '../output.js';
import { viewOf, withDynamicsFlags, withViewFlags } from '../view-flags.js';

export function addBundle(program: Program): void {
  const command = program
    .command('bundle')
    .description('write a deposit for a data repository: the topic, the tables, the report and checksums')
    .argument('<name>', 'the topic')
    .option('--out <path>', 'a new folder, or a file that ends in .zip (default: <name>-bundle)')
    .option('--evidence', 'add the pages as they were downloaded, as WACZ');
  withDynamicsFlags(withViewFlags(command))
    .addHelpText('after', examples('bundle bees', 'bundle bees --as-of 2027 --evidence --out bees-2027.zip'))
    .action(async (name, flags) => {
      const { bundle } = await import('../../publish/bundle/bundle.js');
      const workspace = await workspaceOf(program);
      const { out = `${name}-bundle`, evidence } = flags;
      await interruptibly(`${out} was not written.`, (signal) =>
        bundle(workspace, name, out, {
          evidence,
          view: viewOf(flags),
          signal,
          onProgress: everyFewSeconds(),
          onWarning: warn,
        }),
      );
      say(`Wrote ${out}.`);
      if (evidence)
        say("The evidence holds other people's pages. Check that you may publish them before you deposit it.");
    });
}
