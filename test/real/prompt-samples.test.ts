import { expect, test } from 'vitest';
import { answerServer } from '../support/answer-vendors.js';
import { scratch } from '../support/cli.js';
import { send, serve } from '../support/server.js';
import { terminal } from '../support/terminal.js';

test('the interview asks an answer engine for its questions, and offers the top of a topic that is too large', async () => {
  const chat = await answerServer('openai', () => ({
    consulted: ['http://127.0.0.1:9/'],
    cited: ['http://127.0.0.1:9/'],
  }));
  const results = Array.from({ length: 100 }, (_, n) => ({ id: `http://127.0.0.1:9/${n}` }));
  const reply = JSON.stringify({ meta: { count: 5e6, next_cursor: 'next' }, results });
  const large = await serve((_, response) => send(response, 200, reply));
  const sources = ['--source', `openai=${chat.source.url}`, '--source', `openalex=${large.origin}`];
  const t = await terminal(scratch(), chat.env, 'new', 'bees', '--query', 'bees', ...sources);

  await t.answer('The model', 'model');
  await t.answer('A question', 'Why do bees dance?');
  await t.answer('Another question');
  await t.answer('Preview the search?');
  await t.shows('over its budget');
  await t.pick('Is this what you want?', 'Follow only the first results of openalex');
  await t.shows('openalex: 100 results.');
  expect(chat.questions[0]).toBe('Why do bees dance?');
});
