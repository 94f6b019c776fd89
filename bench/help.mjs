// How long `--help` takes, beside Node doing nothing.
import { spawnSync } from 'node:child_process';
import { BIN, median } from './support/measure.mjs';

function time(...args) {
  const started = performance.now();
  if (spawnSync(process.execPath, args).status !== 0) throw new Error(`node ${args.join(' ')} failed.`);
  return performance.now() - started;
}

const middle = (...args) => Math.round(median(Array.from({ length: 21 }, () => time(...args))));
console.log(`--help ${middle(BIN, '--help')} ms; Node alone ${middle('-e', '')} ms`);
