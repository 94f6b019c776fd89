#!/usr/bin/env node
import { errorCode } from '../model/errors.js';
import { reportFailure } from './exit.js';
import { createProgram } from './program.js';

// A reader that has seen enough, such as `head`, closes the pipe. That is no failure.
process.stdout.on('error', (error) => process.exit(errorCode(error) === 'EPIPE' ? 0 : reportFailure(error)));
// A round must not end because nobody reads its progress.
process.stderr.on('error', () => {});

try {
  await createProgram().parseAsync();
} catch (error) {
  process.exitCode = reportFailure(error);
}
