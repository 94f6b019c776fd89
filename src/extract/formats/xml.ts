import { decodeHTML } from 'entities';
import type { Body } from '../../model/document.js';
import { detached } from '../bytes.js';
import { decodeText } from '../charset.js';
import type { PartialExtraction } from '../context.js';
import { readHtml } from '../html/html-text.js';
import { GAP, TextBuilder, type Gap } from '../html/text-builder.js';
import { OPEN_DOCUMENT, OPEN_XML } from '../office/dialects.js';
import { markupText } from '../office/markup-text.js';
import { shortfallOf } from '../shortfall.js';
import { walkXml } from '../xml-walk.js';

const UNSEEN = new Set(['script', 'style', 'binData', 'binary', 'binary-data']);
/** Elements that XHTML, DocBook, TEI, JATS and SVG use inside words. */
const INLINE = new Set('a b i u em strong span font sub sup emphasis hi italic bold sc tspan'.split(' '));
/** Attributes that hold what feed readers and outliners show. */
const LABELS: ReadonlyMap<string, readonly string[]> = new Map([
  ['category', ['label', 'term']],
  ['outline', ['text']],
  ['img', ['alt']],
]);
const IS_ADDRESS = /^\s*(?:https?:\/\/|urn:|tag:)\S+\s*$/;
const HOLDS_HTML = /<\/[a-z][a-z\d]*>|<(?:br|p|img|a|hr|div)[\s/>]|&#?\w+;/i;
const OFFICE_ROOT = /<(w:wordDocument|pkg:package|office:document)[\s>]/;

export function read({ bytes, contentType }: Body): PartialExtraction {
  const { text: xml, charset } = decodeText(bytes, { contentType });
  const office = OFFICE_ROOT.exec(xml.slice(0, 2048));
  if (office) {
    const ending = !xml.includes(`</${office[1]}>`) && shortfallOf('damaged', 'the file ends early');
    return { text: markupText(xml, office[1] === 'office:document' ? OPEN_DOCUMENT : OPEN_XML), charset, ...ending };
  }

  const text = new TextBuilder();
  const links: string[] = [];
  let pending = '';
  let unseen = 0;
  let title: string | undefined;
  let root: string | undefined;
  let openRoots = 0;

  function flush(gap: Gap): void {
    if (IS_ADDRESS.test(pending)) links.push(pending.trim());
    else if (pending !== '') {
      // Feeds carry their items as escaped HTML.
      const page = HOLDS_HTML.test(pending) ? readHtml(pending) : undefined;
      const shown = page?.text ?? pending;
      for (const link of page?.links ?? []) links.push(link);
      text.add(shown, 0, shown.length, page !== undefined, false);
    }
    pending = '';
    text.gap(gap);
  }

  walkXml(xml, {
    open(name, attribute) {
      flush(INLINE.has(name) ? GAP.maybe : GAP.line);
      if (name === (root ??= name)) openRoots++;
      if (UNSEEN.has(name)) unseen++;
      const target = name === 'link' || name === 'a' ? attribute('href') : undefined;
      if (target) links.push(target);
      text.addApart(LABELS.get(name)?.map(attribute).find(Boolean));
    },
    close(name) {
      if (name === root) openRoots--;
      if (name === 'title') title ??= detached(pending.replace(/\s+/g, ' ').trim());
      flush(INLINE.has(name) ? GAP.maybe : GAP.line);
      if (UNSEEN.has(name) && unseen > 0) unseen--;
    },
    text(start, end, isCdata) {
      if (unseen === 0) pending += isCdata ? xml.slice(start, end) : decodeHTML(xml.slice(start, end));
    },
  });
  flush(GAP.none);
  const ending = openRoots > 0 && shortfallOf('damaged', 'the file ends early');
  // A sitemap shows nothing but its addresses.
  return { text: text.toString() || detached(links.join('\n')), title, links: links.map(detached), charset, ...ending };
}
