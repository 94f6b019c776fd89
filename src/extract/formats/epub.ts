import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import type { Zip } from '../containers/zip.js';
import type { PartialExtraction } from '../context.js';
import { readHtml } from '../html/html-text.js';
import { lines } from '../office/text.js';
import { Unreadable } from '../shortfall.js';
import { walkXml } from '../xml-walk.js';

/** The pages in reading order, then those outside it, such as notes and contents. */
function pagesOf(zip: Zip): { pages: string[]; title?: string } {
  const [list] = zip.names(/\.opf$/i);
  if (!list) throw new Error('its list of contents is missing');
  const xml = zip.text(list);
  const items = new Map<string | undefined, string>();
  const spine: (string | undefined)[] = [];
  walkXml(xml, {
    open(name, attribute) {
      if (name === 'itemref') spine.push(attribute('idref'));
      if (name !== 'item' || !/html|svg|dtbook|oeb1-document/.test(attribute('media-type') ?? '')) return;
      const path = posix.join(posix.dirname(list), unescape(attribute('href') ?? ''));
      items.set(attribute('id'), path);
    },
  });
  const ordered = spine.flatMap((id) => items.get(id) ?? []);
  const title = /<dc:title[^>]*>([^<]+)/.exec(xml)?.[1];
  return {
    pages: [...new Set([...ordered, ...[...items.values()].filter((path) => zip.has(path))])],
    title: title && readHtml(title).text,
  };
}

export function read(zip: Zip): PartialExtraction {
  const { pages, title } = pagesOf(zip);
  // Fonts are often scrambled too, which hides no text.
  const locked = zip.has('META-INF/encryption.xml') ? unescape(zip.text('META-INF/encryption.xml')) : '';
  if (pages.some((page) => locked.includes(page))) throw new Unreadable('encrypted');
  const text = lines(pages.map((page) => readHtml(zip.text(page)).text));
  return { text: text && lines(title ?? '', text), title };
}
