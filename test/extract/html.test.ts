import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { load } from 'cheerio';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MAYBE_BREAK } from '../../src/model/document.js';
import { missing, reading } from '../support/reading.js';

const read = reading();
const readPage = (html: string) => read(html, { contentType: 'text/html' });

describe('a page', () => {
  test.each([
    ['<li>web</li><li>informetrics</li>', 'informetrics'],
    ['<b>I</b>NFOR<i>metrics</i>', 'informetrics'],
    ['infor&shy;metr&#105;cs &eacute;t&eacute', 'informetrics été'],
    ['infor<!-- x --><wbr>metrics', 'informetrics'],
    ['informetrics<sup>12</sup>', 'informetrics'],
    ['<a href=/>home</a><a href=/i>informetrics</a>', 'informetrics'],
    ['<span>Home</span><span>Informetrics</span>', 'informetrics'],
    ['x<img alt="a &quot;graph&quot; of наука" src=a.png>y', 'graph of наука'],
    ['<input type=submit value=Search><textarea>a <b> c</textarea>', 'search a b c'],
    ['<select><option>one<option>two</select>', 'one two'],
    ['<ruby>図<rp>(</rp><rt>と</rt><rp>)</rp>書<rt>しょ</ruby>館', '図書館'],
    ['<ruby>図<rt>と</rt>書<rt>しょ</rt></ruby>館', 'としょ'],
    ['<pre>infor-\nmetrics</pre>', 'informetrics'],
    ['<script src="a.js"/><p>after', 'after'],
    ['<title>Never closed<body><p>after', 'after'],
    ['<template shadowrootmode=open>shadow</template>', 'shadow'],
    ['1 < 2 and 𐐀𐐁', '2 and 𐐀𐐁'],
  ])('%s shows "%s"', async (html, phrase) => expect(missing(await readPage(html), [phrase])).toEqual([]));

  test.each([
    '<td>infor</td><td>metrics</td>',
    '<b>bio</b>informetrics',
    '<a title="a > informetrics" href=/informetrics>x</a>',
    '<!-- > informetrics --><style>informetrics{}</style>',
    '<SCRIPT>"</p> informetrics"</SCRIPT >',
    '<script><!-- document.write("<script></script>"); informetrics --></script>',
    '<template><template></template><p>informetrics</template>',
    '<meta name=keywords content=informetrics><input type=hidden value=informetrics>',
  ])('%s does not show the word', async (html) => {
    const page = await readPage(`<p>A page.</p>${html}`);
    expect(missing(page, ['informetrics'])).toEqual(['informetrics']);
    expect(page.shortfall).toBeUndefined();
  });

  test('gives its title, links and addresses', async () => {
    const page = await readPage(`<title> A &amp;\n B </title><base href=/b/><link REL="alternate canonical" href=' /c '>
      <noscript><meta http-equiv=refresh content="0;url=/no"></noscript><meta HTTP-EQUIV=Refresh content="5; url=/r">
      <svg><title>icon</title></svg><a href="/é?a=1&amp;copy=2">x</a><a href=#top>y</a><input type=PASSWORD>`);
    expect(page).toMatchObject({
      title: 'A & B',
      base: '/b/',
      canonical: '/c',
      refresh: '5; url=/r',
      links: ['/é?a=1&copy=2'],
      hasPasswordField: true,
    });
  });

  test('has the characters that a full HTML parser finds', async () => {
    const pieces = [
      '<p>',
      '</p>',
      '<b ',
      '<i',
      '>',
      '<',
      '</',
      '"',
      "'",
      '=',
      ' ',
      'a',
      'é',
      '字',
      '&amp;',
      '&lt',
      '<!--',
      '-->',
      '<!',
      '<?',
      '<style>',
      '</style>',
      '<script>',
      '</script>',
    ];
    const letters = (text: string) => text.replace(new RegExp(`[\\s${MAYBE_BREAK}]`, 'g'), '');
    await fc.assert(
      fc.asyncProperty(fc.array(fc.constantFrom(...pieces), { maxLength: 25, size: 'max' }), async (parts) => {
        const html = `<body>${parts.join('')} .`;
        const tree = load(html);
        tree('script, style').remove();
        expect(letters((await readPage(html)).text)).toBe(letters(tree('body').text()));
      }),
      { seed: 1, numRuns: 2000 },
    );
  });

  test.each([
    '<div>',
    '<a b="',
    '<!--',
    '<script><!--<script>',
    '&amp',
    '<div id=app>',
    '<title>',
    '<noscript></noscript>',
  ])('of %s repeated is read to its end', async (piece) =>
    expect((await readPage(`<p>start</p>${piece.repeat(150_000)}`)).text).toMatch(/start/),
  );

  test('is not kept alive by what was read from it', async () => {
    setFlagsFromString('--expose-gc');
    const used = () => {
      runInNewContext('gc()');
      const { heapUsed, external } = process.memoryUsage();
      return heapUsed + external;
    };
    const long = 'long enough to be a slice';
    const head = `<title>${long}</title><base href="${long}"><link rel=canonical href="${long}"><a href="${long}">${long}</a>`;
    const before = used();
    const kept = [];
    for (let i = 0; i < 60; i++) kept.push(await readPage(`${head}<!--${'x'.repeat(2e6)}-->`));
    expect(used() - before).toBeLessThan(40e6);
    expect(kept).toHaveLength(60);
  });
});

describe('content that is not in the markup', () => {
  const script = '<script src=app.js></script>';
  const prose = 'The library publishes notes on citation counts. '.repeat(30);

  test.each([
    ['script-only', `<title>App</title><div id="root"></div>${script}`],
    ['script-only', `<nav>Home About Contact</nav><div id=app><div class=spinner>Loading…</div></div>${script}`],
    ['script-only', `<app-root></app-root><footer>© Library</footer>${script}`],
    ['script-only', `<noscript>You need to enable JavaScript to run this app.</noscript>${script}`],
    ['partly-read', '<frameset><frame src=a.html></frameset><noframes>No frames here.</noframes>'],
    ['partly-read', '<h1>Report</h1><iframe src=report.html></iframe>'],
    ['textless', '<img src=scan.png>'],
    [undefined, `<p>Closed on Monday.</p>${script}`],
    [undefined, `<div id=app><p>Closed on Monday.</p></div>${script}`],
    [undefined, `<div id=app></div><noscript>${prose}</noscript>${script}`],
    [undefined, '<p>Closed on Monday.</p><iframe src=counter width=0 height=0></iframe>'],
    [undefined, `<p>${prose}</p><iframe src=video></iframe>`],
  ])('gives %s for %s', async (shortfall, html) => expect((await readPage(html)).shortfall).toBe(shortfall));
});
