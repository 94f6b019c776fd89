import { expect, test } from 'vitest';
import { cli, jsonLines, scratch } from '../support/cli.js';
import { SCAN, pdf, shown } from '../support/documents.js';
import { page, send, serve } from '../support/server.js';

test('each file gets a line of JSON, in the order given', async () => {
  const { ok, write } = cli();
  write('a.pdf', pdf([shown('Notes on Web Science and informetrics')]));
  write('b.html', page('Bees', 'Nothing of the kind.'));
  write('c.pdf', pdf([SCAN]));
  const { stdout } = await ok(
    'check',
    '--json',
    '--query',
    'Informetrics OR "web science" OR wasps',
    'a.pdf',
    'b.html',
    'c.pdf',
  );
  expect(jsonLines(stdout)).toMatchObject([
    {
      input: 'a.pdf',
      outcome: 'match',
      reason: null,
      type: 'pdf',
      found: ['Informetrics', 'web science'],
      reader: 'pdfium',
    },
    { input: 'b.html', outcome: 'no-match', type: 'html', found: [], charset: 'utf-8', title: 'Bees' },
    { input: 'c.pdf', outcome: 'unknown', reason: 'textless', whole: false },
  ]);
});

test('the verdict is explained, and control characters never reach the terminal', async () => {
  const { ok, write } = cli();
  write('a.txt', 'On bioinformetrics\x1b[2J.');
  const { stdout } = await ok('check', '--query', 'informetric', '--match', 'substring', '--text', 'a.txt');
  expect(stdout).toBe(`a.txt: match
  type     text
  charset  utf-8
  reader   text, 23 characters
  found    "informetric": On bioinformetrics\ufffd[2J.

On bioinformetrics\ufffd[2J.

`);
});

test('a URL is visited as in a round, under the address guard', async () => {
  const { origin, asked } = await serve(({ url }, response) =>
    url === '/' ? send(response, 200, page('Notes', 'On informetrics.')) : send(response, 404),
  );
  const check = async (...args: string[]) =>
    jsonLines((await cli().ok('check', '--json', '--query', 'informetrics', ...args)).stdout);
  expect(await check(origin)).toMatchObject([{ outcome: 'unknown', reason: 'private-address', type: null }]);
  expect(asked).toEqual([]);
  expect(await check('--allow-private', origin, `${origin}/gone`)).toMatchObject([
    { input: origin, outcome: 'match', found: ['informetrics'], finalUrl: `${origin}/` },
    { outcome: 'inaccessible', reason: 'not-found' },
  ]);
});

test.each([
  [['--query', 'a', 'a.txt', 'absent.txt'], /no file absent\.txt/],
  [['--query', 'a', '.'], /is a folder/],
  [['--query', 'a', 'ftp://127.0.0.1/a'], /not a valid http/],
  [['--query', '(a', 'a.txt'], /error:/],
  [['a.txt'], /no query/],
  [['--query', 'a', '--ocr', 'eng', 'a.txt'], /Tesseract is not installed/],
])('%j is refused before any verdict', async (args, message) => {
  const { run, write } = cli(scratch(), { TOPICTRAIL_TESSERACT: 'off' });
  write('a.txt', 'a');
  expect(await run('check', ...args)).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
});
