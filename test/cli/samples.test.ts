import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { answerServer } from '../support/answer-vendors.js';
import { cli, scratch } from '../support/cli.js';
import { site } from '../support/site.js';
import { KEY, vendorServer } from '../support/vendor-server.js';

test('an answer engine and a top are defined by flags, previewed, tested and run, with their cost', async () => {
  const { urls } = await site({ '/a': 'beekeeping' });
  const chat = await answerServer('openai', () => ({ consulted: urls, cited: urls }));
  const brave = await vendorServer('brave');
  const page = { query: { more_results_available: false }, web: { results: [{ url: urls[0] }] } };
  brave.override = () => [200, page];
  const space = cli(scratch(), { ...chat.env, BRAVE_API_KEY: KEY });
  const sources = ['--source', `openai=${chat.source.url}`, '--source', `brave=${brave.server.origin}`];
  const define = (...flags: string[]) => space.run('new', 't', '--query', 'beekeeping', ...sources, ...flags, '--yes');

  expect(await define('--model', 'm')).toMatchObject({ code: 2, stderr: expect.stringContaining('--question') });
  await define('--model', 'm', '--question', 'Why?', '--top', '20');
  const written = JSON.parse(readFileSync(join(space.dir, 'topics/t.json'), 'utf8'));
  expect(written.sources).toMatchObject([{ model: 'm', questions: ['Why?'] }, { top: 20 }]);
  written.sources[0].requestsPerSecond = 1000;
  space.topic('t', { ...written, fetch: { allowPrivate: true, hostDelay: '0s' } });

  expect((await space.ok('preview', 't')).stdout).toMatch(
    /one answer cited 1 page[^]*8 requests: 0.08 USD plus tokens/,
  );
  expect((await space.run('doctor', 't')).stdout).toMatch(/openai answers[^]*brave answers. It failed the test of/);
  const { stderr } = await space.ok('run', 't');
  expect(stderr).toContain('its questions take about 8 requests (0.08 USD plus tokens)');
  expect(stderr).toContain('openai: its questions were asked (8 requests, 0.08 USD plus tokens)');
  const { stdout: history } = await space.ok('history', 't', urls[0]!);
  expect(history).toContain('brave ranked it 1 of 1.');
  expect(history).toContain('openai consulted it in 8 of 8 answers and cited it in 8, for "Why?".');
});
