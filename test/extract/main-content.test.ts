import { expect, test } from 'vitest';
import { mainContentOf } from '../../src/extract/main-content.js';

const STORY = '<h1>Swarm season</h1><p>The first swarm of the year settled on the town hall.</p>';
const MENU = '<ul><li><a href="/1">Latest one</a><li><a href="/2">Latest two</a><li><a href="/3">Three</a></ul>';
const mainOf = (body: string) =>
  mainContentOf({ bytes: Buffer.from(`<html><title>(3) News</title><body>${body}</body></html>`) });

test.each([
  ['main', `<div>Weather: 3 degrees</div><main>${STORY}<aside>Most read</aside></main>`],
  ['its one article', `<div>Weather</div><article><header>${STORY}</header><footer>Share</footer></article>`],
  ['elements', `<header>Masthead</header><nav>Home</nav>${STORY}<div role="contentinfo">2024</div>`],
  [
    'names',
    `<div class="page with-sidebar"><div id="top-banner">Sale</div>${STORY}<div class="sidebar">Today</div></div>`,
  ],
  ['its lists of links', `<table><tr><td>${MENU}<td>${STORY}</table>`],
])('a page is told from its furniture by %s', (_, body) => {
  expect(mainOf(body)).toBe('Swarm season\nThe first swarm of the year settled on the town hall.');
});

test('on an index page the links are the content', () => {
  expect(mainOf(MENU)).toBe('Latest one\nLatest two\nThree');
});

test('a page that nests too deep for selectors is read whole', () => {
  expect(mainOf(`${'<b>'.repeat(20_000)}deep`)).toContain('deep');
});
