import { load, type Cheerio, type CheerioAPI } from 'cheerio/slim';
import type { Body } from '../model/document.js';
import { decodeText } from './charset.js';
import { readHtml } from './html/html-text.js';

type Elements = ReturnType<CheerioAPI>;
type Element = Elements extends Cheerio<infer Node> ? Node : never;

const UNSEEN = 'title, script, style, noscript, template';
const FURNITURE = `nav, aside, footer, dialog, [role=navigation], [role=banner], [role=contentinfo],
  [role=complementary], [role=search], [role=menu], [role=menubar], [role=dialog]`;
const FURNITURE_WORDS = [
  'nav|navbar|navigation|menu|breadcrumbs?|sidebar|footer|masthead|banner|ads?|advert\\w*|promo',
  'cookies?|consent|related|share|social|ticker|trending|comments',
];
const FURNITURE_NAME = new RegExp(`(?:^|[\\s_-])(?:${FURNITURE_WORDS.join('|')})(?:$|[\\s_-])`, 'i');
/** A block with more of its text in links than this is a menu. */
const LINK_SHARE = 0.8;
const MENU_LINKS = 3;

const lengthOf = (elements: Elements): number => elements.text().replace(/\s+/g, '').length;

/** The part that the page itself marks as its content, or else all of it. */
function rootOf($: CheerioAPI): Elements {
  const marked = ['main, [role=main]', 'article'].map((selector) => $(selector));
  return marked.find((found) => found.length === 1 && lengthOf(found) > 0) ?? $.root();
}

function withoutFurniture(html: string): string {
  const $ = load(html);
  $(UNSEEN).remove();
  $(FURNITURE).remove();
  $('header').not('article header, main header').remove();
  const root = rootOf($);

  // Wrappers have such names too, as in class="with-sidebar", so a name never removes the heading or most of the prose.
  const proseIn = (elements: Elements): number => lengthOf(elements) - lengthOf(elements.find('a'));
  const named = root
    .find('[class], [id]')
    .filter((_, { attribs }) => FURNITURE_NAME.test(`${attribs.id} ${attribs.class}`));
  const prose = named.length > 0 ? proseIn(root) : 0;
  named.filter((_, element) => $(element).find('h1').length === 0 && proseIn($(element)) <= prose / 2).remove();

  function isMenu(element: Element): boolean {
    const links = $(element).find('a');
    return links.length >= MENU_LINKS && lengthOf(links) > LINK_SHARE * lengthOf($(element));
  }
  // On an index page the lists of links are the content.
  const menus = root.find('ul, ol, div, p, table').filter((_, element) => isMenu(element));
  if (menus.length > 0 && proseIn(root) > (1 - LINK_SHARE) * lengthOf(root)) menus.remove();
  return $.html(root);
}

/** The text of an HTML page without its menus, banners, sidebars and footers. */
export function mainContentOf({ bytes, contentType }: Body): string {
  const { text: html } = decodeText(bytes, { contentType });
  try {
    return readHtml(withoutFurniture(html)).text;
  } catch (error) {
    // Selectors recurse, and some pages nest deeper than the stack.
    if (error instanceof RangeError) return readHtml(html).text;
    throw error;
  }
}
