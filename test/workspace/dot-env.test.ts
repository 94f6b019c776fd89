import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readDotEnv, saveToDotEnv } from '../../src/workspace/dot-env.js';
import { cli, scratch } from '../support/cli.js';

test('a stray line, an open quote or curly quotes spoil no other setting', () => {
  const { dir, write } = cli();
  write('.env', Buffer.from('\ufeffMy keys\r\nA = 1 # note\r\nB="open\r\n  export C=“x y”\r\nD="4"\r\n', 'utf16le'));
  expect(readDotEnv(dir)).toMatchObject({ A: '1', C: 'x y', D: '4' });
});

test("saving keeps the user's lines, hides the file from others and from git, and does so once", () => {
  const { dir, write } = cli();
  write('.env', '# mine\nA=old\nB=2');
  write('.gitignore', 'notes');
  for (const value of ['1', 'new']) saveToDotEnv(dir, { A: value });
  expect(readFileSync(join(dir, '.env'), 'utf8')).toBe('# mine\nB=2\nA=new\n');
  expect(readFileSync(join(dir, '.gitignore'), 'utf8')).toBe('notes\n.env\n');
  if (process.platform !== 'win32') expect(statSync(join(dir, '.env')).mode & 0o777).toBe(0o600);
});

test('any password is read back as it was typed', () => {
  const dir = scratch();
  const passwords = fc.string({ unit: fc.constantFrom(...'an#$ =\\\'"é“”'.split('')), maxLength: 8 });
  fc.assert(
    fc.property(passwords, (password) => {
      saveToDotEnv(dir, { P: password, Q: 'after' });
      expect(readDotEnv(dir)).toEqual({ P: password, Q: 'after' });
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('an older encoding is refused in a value, and does no harm in a comment', () => {
  const { dir, write } = cli();
  write('.env', Buffer.from('# clés\nset A=1\n', 'latin1'));
  expect(readDotEnv(dir)).toEqual({ A: '1' });
  expect(() => saveToDotEnv(dir, { B: '2' })).toThrow('its other lines cannot be kept');
  write('.env', Buffer.from('A=clé\n', 'latin1'));
  expect(() => readDotEnv(dir)).toThrow('.env is not in UTF-8, so the value of A');
});
