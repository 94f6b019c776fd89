import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { latin1, pdf, shown } from '../support/documents.js';
import { missing, reading } from '../support/reading.js';

const read = reading();

describe('the type', () => {
  test.each([
    ['pdf', pdf([shown('words')]), { contentType: 'text/html' }],
    ['pdf', Buffer.concat([latin1('<b>Warning</b>: x\n'), pdf([shown('words')])]), {}],
    ['html', '<!-- c -->\n<!DOCTYPE html><p>a', { name: 'paper.pdf', contentType: 'application/pdf' }],
    ['html', '<?xml version="1.0"?><html xmlns="x"><p>a</p></html>', { contentType: 'application/xml' }],
    ['html', '<html><pre>%PDF-1.4\n1 0 obj</pre></html>', {}],
    ['html', 'Only words.', { contentType: 'text/html' }],
    ['xml', '<rss><channel/></rss>', { contentType: 'text/html' }],
    ['text', 'a < b, and c > d', { contentType: 'application/octet-stream' }],
    ['image', latin1('GIF89a\x01\0\x01\0\0\0\0'), { contentType: 'text/html' }],
    ['other', Buffer.from(Array.from({ length: 600 }, (_, i) => (i * 7) % 256)), { contentType: 'text/html' }],
  ])('is %s by the bytes (%#)', async (type, content, hints) => expect((await read(content, hints)).type).toBe(type));
});

test('a body with nothing to read is never whole', async () => {
  expect((await read('')).shortfall).toBe('textless');
  expect((await read(latin1('GIF89a\x01\0\x01\0\0\0\0'))).shortfall).toBe('textless');
  expect((await read(latin1('\xf7\x02\x01\x83\x92\xc0\x1c\x3b\0\0\0\0'))).shortfall).toBe('unsupported-type');
});

test('a text with a blank stretch is damaged, but padding is harmless', async () => {
  const words = 'word '.repeat(1000);
  expect((await read(words + '\0'.repeat(512) + words)).shortfall).toBe('damaged');
  expect((await read(words + '\0'.repeat(512))).shortfall).toBeUndefined();
});

test('JSON is read without its escapes', async () => {
  expect(missing(await read('{"a": "one\\ninformetrics caf\\u00e9"}'), ['one informetrics café'])).toEqual([]);
});

test('a page too large for this process is read in full in another', async () => {
  const page = await read(`<html>${'<p>filler</p>'.repeat(400_000)}<p>last words`);
  expect([page.shortfall, page.text.slice(-10)]).toEqual([undefined, 'last words']);
});

describe('XML', () => {
  test('gives the text of a feed, without markup or addresses', async () => {
    const feed = await read(`<?xml version="1.0"?><rss><channel><title>News</title><link>https://a.test/hidden</link>
      <item><title>one</title><description>&lt;p class="hidden"&gt;caf&amp;eacute; &lt;b&gt;web&lt;/b&gt;ometrics&lt;/p&gt;</description>
      <content:encoded><![CDATA[<script>hidden</script><p>second part</p>]]></content:encoded></item></channel></rss>`);
    expect(feed).toMatchObject({
      title: 'News',
      text: 'News\none\ncafé webometrics\nsecond part',
      links: ['https://a.test/hidden'],
    });
  });

  test('expands no declared entity', async () => {
    const { text } = await read('<?xml version="1.0"?><!DOCTYPE a [<!ENTITY big "expanded">]><a>kept &big;</a>');
    expect(text).toContain('kept');
    expect(text).not.toContain('expanded');
  });

  test('that ends early is damaged', async () => {
    expect(await read('<?xml version="1.0"?><list><row>some</row><row>wor')).toMatchObject({
      text: 'some\nwor',
      shortfall: 'damaged',
    });
  });
});

describe('a page saved as MHTML', () => {
  /** As Chromium saves it: the page keeps its own charset, which only its `meta` element names. */
  const saved = (html: string) =>
    `From: <Saved by Blink>\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\tboundary="B"\r\n\r\n--B\r\n` +
    `Content-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n${html}\r\n--B--\r\n`;

  test.each([
    ['utf-8', 'infor=\r\nm=C3=A9trics', 'informétrics'],
    ['windows-1251', '=EF=F7=B8=EB=FB', 'пчёлы'],
    ['windows-1252', '=93=9Cuvre=94', '“œuvre”'],
  ])('is decoded from %s', async (charset, encoded, text) => {
    const file = saved(`<meta http-equiv=3D"Content-Type" content=3D"text/html; charset=3D${charset}"><p>${encoded}`);
    expect(await read(file)).toEqual({ type: 'html', reader: 'mhtml', text });
  });

  test('has its charset guessed if it declares none', async () => {
    const text = 'Пчёлы собирают мёд на лугах, и пасечник проверяет ульи каждое утро.';
    const encoded = iconv.encode(text, 'windows-1251').toString('hex').replace(/../g, '=$&');
    expect(await read(saved(`<p>${encoded}`))).toMatchObject({ text });
  });

  test('is not whole if it is cut short, or if its letters cannot be decoded', async () => {
    expect(await read(saved('<p>bees').slice(0, -9))).toMatchObject({ text: 'bees', shortfall: 'damaged' });
    expect(await read(saved('<meta charset=3Dutf-8><p>=EF=F7=B8=EB=FB'))).toMatchObject({ shortfall: 'partly-read' });
  });
});

describe('a reader of your own', () => {
  const own = reading({
    readers: [
      {
        name: 'shout',
        test: ({ name }) => name === 'a.shout',
        read: async ({ bytes }) => ({ text: `${bytes.length} bytes` }),
      },
      { name: 'faulty', test: ({ name }) => name === 'a.faulty', read: () => Promise.reject(new Error('no')) },
    ],
  });

  test('comes before the built-in ones', async () => {
    expect(await own('<html>', { name: 'a.shout' })).toEqual({ type: 'other', reader: 'shout', text: '6 bytes' });
    expect((await own('<html>a')).reader).toBe('html');
  });

  test('that fails gives a shortfall', async () => {
    expect(await own('a', { name: 'a.faulty' })).toMatchObject({
      reader: 'faulty',
      shortfall: 'damaged',
      shortfallDetail: 'no',
    });
  });
});
