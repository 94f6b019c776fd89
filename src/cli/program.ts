import { Command } from 'commander';
import { VERSION } from '../system/version.js';
import { addCollecting } from './groups/collecting.js';
import { addDefining } from './groups/defining.js';
import { addKeeping } from './groups/keeping.js';
import { addReporting } from './groups/reporting.js';
import { addUnattended } from './groups/unattended.js';
import { examples } from './help.js';
import { setQuiet } from './output.js';

/** Every command loads its work only when it runs, so that `--help` is instant. */
export function createProgram(): Command {
  const program = new Command('topictrail')
    .description('Follow a topic on the Web for years: what appears, what disappears, and what each engine forgets.')
    .version(VERSION)
    .option('--dir <folder>', 'the workspace (default: the current folder)')
    .option('-q, --quiet', 'print no progress, only results, warnings and errors')
    .addHelpText('after', examples('demo', 'new bees', 'run bees', 'report bees'))
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .exitOverride()
    .hook('preAction', (root) => setQuiet(root.opts<{ quiet?: boolean }>().quiet ?? false));

  for (const add of [addDefining, addCollecting, addUnattended, addReporting, addKeeping]) add(program);
  return program.commandsGroup('Learn more:').helpCommand('help [command]', "show a command's flags, with examples");
}
