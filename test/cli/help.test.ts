import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { BIN } from '../support/cli.js';

/** A module that makes Node write the address of every module that is imported. */
const script = (source: string) => `data:text/javascript,${encodeURIComponent(source)}`;
const HOOK = script(`import { writeSync } from 'node:fs';
  export const load = (url, context, next) => (writeSync(2, url + '\\n'), next(url, context));`);

test('--help loads no package but the parser of the command line', () => {
  const preload = script(`import { register } from 'node:module'; register(${JSON.stringify(HOOK)});`);
  const { status, stderr } = spawnSync(process.execPath, ['--import', preload, BIN, '--help'], { encoding: 'utf8' });
  expect(status).toBe(0);
  expect(new Set(stderr.match(/(?<=node_modules\/)(?:@[^/]+\/)?[^/]+/g))).toEqual(
    new Set(['commander', '@commander-js/extra-typings']),
  );
});
