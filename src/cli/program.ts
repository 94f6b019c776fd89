// The command line. Each file in commands/ declares one command and runs it: it reads the flags, calls the lower
// layers and prints the result. The compiler works out the type of the flags from their declarations.
//
// `--help` loads every command's file. So those files import only types and small modules at the top, and load the
// rest with `await import()` when the command runs. prompt/ holds the questions of `new` and `edit`.
import { Command } from '@commander-js/extra-typings';
import { VERSION } from '../system/version.js';
import { examples, type Program } from './command.js';
import { addBackfill } from './commands/backfill.js';
import { addBackup } from './commands/backup.js';
import { addBundle } from './commands/bundle.js';
import { addCheck } from './commands/check.js';
import { addClose } from './commands/close.js';
import { addCompare } from './commands/compare.js';
import { addCopies } from './commands/copies.js';
import { addCurrency } from './commands/currency.js';
import { addDemo } from './commands/demo.js';
import { addDiscard } from './commands/discard.js';
import { addDoctor } from './commands/doctor.js';
import { addEdit } from './commands/edit.js';
import { addExport } from './commands/export.js';
import { addHistory } from './commands/history.js';
import { addImport } from './commands/import.js';
import { addNew } from './commands/new.js';
import { addPreview } from './commands/preview.js';
import { addRejudge } from './commands/rejudge.js';
import { addRename } from './commands/rename.js';
import { addReport } from './commands/report.js';
import { addRetry } from './commands/retry.js';
import { addRun } from './commands/run.js';
import { addSample } from './commands/sample.js';
import { addSchedule } from './commands/schedule.js';
import { addServe } from './commands/serve.js';
import { addStatus } from './commands/status.js';
import { addVerify } from './commands/verify.js';
import { addWorker } from './commands/worker.js';
import { setQuiet } from './output.js';

/** The commands under their headings, in the order of `--help`. */
const COMMANDS = {
  'Start a study:': [addDemo, addNew, addEdit, addPreview, addCheck],
  'Collect rounds:': [addRun, addRetry, addClose, addWorker],
  'Use web archives:': [addBackfill, addCopies],
  'Let it run for years:': [addStatus, addSchedule, addDoctor],
  'See the results:': [addReport, addServe, addExport, addHistory, addCompare, addCurrency],
  'Judge and keep a study:': [addImport, addSample, addRejudge, addDiscard, addRename, addVerify, addBackup, addBundle],
};

export function createProgram(): Program {
  const program = new Command('topictrail')
    .description('Follow a topic on the Web for years: what appears, what disappears, and what each engine forgets.')
    .version(VERSION)
    .option('--dir <folder>', 'the workspace (default: the current folder)')
    .option('-q, --quiet', 'print no progress, only results, warnings and errors')
    .addHelpText('after', examples('demo', 'new bees', 'run bees', 'report bees'))
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .exitOverride()
    .hook('preAction', (root) => setQuiet(root.opts().quiet ?? false));

  for (const [heading, commands] of Object.entries(COMMANDS)) {
    program.commandsGroup(heading);
    for (const add of commands) add(program);
  }
  return program.commandsGroup('Learn more:').helpCommand('help [command]', "show a command's flags, with examples");
}
