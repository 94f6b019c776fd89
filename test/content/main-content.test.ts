import { describe, expect, test } from 'vitest';
import { mainContentOf } from '../../src/content/main-content.js';
import { readHtml } from '../../src/extract/html/html-text.js';
import { layoutOf } from '../../src/extract/html/layout.js';

const laidOut = (html: string) => ({ ...layoutOf({ bytes: Buffer.from(html) }), title: readHtml(html).title });
const mainOf = (html: string, ...others: string[]) => mainContentOf(laidOut(html), others.map(laidOut));
const menu = (...names: string[]) => `<ul>${names.map((name) => `<li><a href="/${name}">${name}</a>`).join('')}</ul>`;

const HEADING = '<h1>Swarm season</h1>';
const PROSE = 'The first swarm of the year settled on the town hall, and stayed there until Monday.';
const STORY = `${HEADING}<p>${PROSE}</p>`;
const MENU = menu('Latest', 'Weather', 'Kerberos');

describe('a page by itself', () => {
  test.each([
    ['main', `<div>Weather: 3 degrees</div><main>${STORY}<aside>Most read</aside></main>`],
    ['its one article', `<div>Weather</div><article><header>${STORY}</header><footer>Share</footer></article>`],
    ['elements', `<header>Masthead</header><nav>Home</nav>${STORY}<div role="contentinfo">2024</div>`],
    [
      'names',
      `<div class="page with-sidebar"><div id="top-banner">Sale</div>${STORY}<div class="sidebar">Today</div></div>`,
    ],
    ['its lists of links', `<table><tr><td>${MENU}<td>${STORY}</table>`],
    ['links, where a menu is never closed', `<nav>${MENU}<div>${STORY}</div>`],
  ])('is told from its template by %s', (_, body) => {
    expect(mainOf(body)).toBe(`Swarm season\n${PROSE}`);
  });

  test('keeps its own notes and links, wherever in its content they stand', () => {
    const note = 'A swarm is a colony that has left its hive with the old queen, to find a new home.';
    const html = `${MENU}<div>${STORY}<aside class="footnote"><p>${note}</aside>${menu('Hives', 'Queens', 'Drones')}</div>`;
    expect(mainOf(html)).toBe(`Swarm season\n${PROSE}\n${note}\nHives\nQueens\nDrones`);
  });

  test('has its links as its content if it is an index', () => {
    expect(mainOf(MENU)).toBe('Latest\nWeather\nKerberos');
  });

  test('is read however deeply it nests', () => {
    expect(mainOf(`${'<div class="nav">'.repeat(50_000)}deep${'</div>'.repeat(50_000)}`)).toBe('deep');
  });
});

describe('among the pages of its site', () => {
  const BLURB = 'We have been the leading supplier of Kerberos consultancy in the region since 1998.';
  const page = (title: string, prose: string, visitors = 1) =>
    `<title>${title} | Kerberos Ltd</title><div>${BLURB}</div><div><h2>${title}</h2><p>${prose}</div><p>This page of our site has been read ${visitors} times`;
  const OTHERS = [
    page('Prices', 'All our prices include tax and delivery.', 22),
    page('Staff', 'Eleven people work here.', 333),
  ];

  test("loses the prose, the counter and the title's ending that they all have", () => {
    expect(mainOf(page('Swarms', PROSE), ...OTHERS)).toBe(`Swarms\nSwarms\n${PROSE}`);
  });

  test('loses the links to its neighbours, though their names are on no other page', () => {
    const chapter = (name: string, next: string, prose: string) =>
      `<table><tr><td>The chapter on ${name}<tr><td><a href="a">Prev</a><td><a href="b">${next}</a></table><div><h2>${name}</h2><p>${prose}</div>`;
    const others = [chapter('Hives', 'Queens', BLURB), chapter('Queens', 'Drones', BLURB.toUpperCase())];
    expect(mainOf(chapter('Swarms', 'Kerberos', PROSE), ...others)).toBe(`The chapter on Swarms\nSwarms\n${PROSE}`);
  });

  test('keeps a number of its own, though each page has one in that place', () => {
    const priced = (price: number, prose: string) => `<p>${prose}<p>Price: ${price} euros`;
    expect(mainOf(priced(10, PROSE), priced(12, BLURB))).toBe(`${PROSE}\nPrice: 10 euros`);
  });

  test('keeps the prose that only its own other editions share', () => {
    const editions = [2, 3, 4, 5].map((version) =>
      page(`Swarms ${version}.0`, `${PROSE}<p>Remark ${'x'.repeat(version)}`),
    );
    expect(mainOf(editions[0]!, ...editions.slice(1), ...OTHERS)).toContain(PROSE);
  });

  test("loses the menu of its section, which the site's other sections do not have", () => {
    const section = `<div><b>Security</b>${menu('Tickets', 'Realms', 'Keytabs')}</div>`;
    const inSection = (prose: string) => `<main>${section}<div><p>${prose}</div></main>`;
    const elsewhere = 'abcdefgh'.split('').map((letter) => `<p>Page ${letter.repeat(20)}`);
    expect(mainOf(inSection(PROSE), inSection('Another page of the same section.'), ...elsewhere)).toBe(PROSE);
  });

  test('is separated by recurrence alone where its markup is not at hand', () => {
    const { text, title } = laidOut(page('Swarms', PROSE));
    expect(mainContentOf({ text, title }, OTHERS.map(laidOut))).toBe(`Swarms\nSwarms\n${PROSE}`);
  });
});
