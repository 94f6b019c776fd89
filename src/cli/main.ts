#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { errorCode } from '../system/errors.js';
import { reportFailure } from './exit.js';
import { hasTerminal } from './output.js';
import { createProgram } from './program.js';

// A reader that has seen enough, such as `head`, closes the pipe. That is no failure.
process.stdout.on('error', (error) => process.exit(errorCode(error) === 'EPIPE' ? 0 : reportFailure(error)));
// A round must not end because nobody reads its progress.
process.stderr.on('error', () => {});

const fail = (error: unknown): void => void (process.exitCode = reportFailure(error));

/**
 * V8 lets garbage grow to four times what is in use, which is a gigabyte in a long study's report. A lower limit costs
 * time, so other commands go without it.
 */
function limitGarbage(command: string): void {
  if (command === 'report' || command === 'bundle') setFlagsFromString('--heap-growing-percent=100');
}

const run = (args: string[]): Promise<void> =>
  createProgram()
    .hook('preAction', (_, command) => limitGarbage(command.name()))
    .parseAsync(args, { from: 'user' })
    .then(() => {}, fail);

const args = process.argv.slice(2);
const namesNoCommand = args.length === 0 || (args.length === 2 && args[0] === '--dir');
if (namesNoCommand && hasTerminal()) await (await import('./prompt/menu.js')).menu(args[1], run).catch(fail);
else await run(args);
