import { load, type Cheerio, type CheerioAPI } from 'cheerio/slim';
import { EngineError, type ResultPage } from '../engine.js';

type Nodes = ReturnType<Cheerio<never>['children']>;

/** Children by their local name, since every server has its own prefix for a namespace. */
const named = (parent: { children(): Nodes }, ...names: string[]): Nodes =>
  parent.children().filter((_, { name }) => names.includes(name.slice(name.indexOf(':') + 1)));

const numberIn = (text: string | undefined): number | undefined =>
  /^\s*\d+\s*$/.test(text ?? '') ? Number(text) : undefined;

const parse = (xml: string): CheerioAPI => load(xml, { xml: true });

/** The template for results as a feed, from a description document. */
export function readDescription(
  xml: string,
  base: string,
): { template: string; indexOffset?: number; pageOffset?: number } {
  const feeds = named(named(parse(xml).root(), 'OpenSearchDescription'), 'Url').filter(
    (_, { attribs: { type = '', rel = 'results' } }) => /rss|atom/.test(type) && rel.includes('results'),
  );
  const { template, indexOffset, pageOffset } = feeds.attr() ?? {};
  if (!template) {
    throw new EngineError(
      'refused',
      'its url is neither a template with {searchTerms} nor a description that offers RSS or Atom',
    );
  }
  return {
    template: new URL(template, base).href.replace(/%7B(.+?)%7D/g, '{$1}'),
    indexOffset: numberIn(indexOffset),
    pageOffset: numberIn(pageOffset),
  };
}

/** A page of results in RSS or Atom. */
export function readFeed(xml: string, base: string): ResultPage {
  const $ = parse(xml);
  const feed = named($.root(), 'feed').add(named(named($.root(), 'rss'), 'channel'));
  // The parser forgives a reply that breaks off, which would pass for a short page.
  if (feed.length === 0 || !/<\/([\w-]+:)?(rss|feed)\s*>/.test(xml))
    throw new EngineError('malformed', 'not a whole RSS or Atom feed');
  const error = named(feed, 'error').text().trim();
  if (error) throw new EngineError('unavailable', error);

  const results = named(feed, 'item', 'entry')
    .toArray()
    .map((node) => {
      const item = $(node);
      const link = named(item, 'link')
        .filter((_, { attribs: { rel = 'alternate' } }) => rel === 'alternate')
        .first();
      const target = (link.attr('href') ?? link.text()).trim() || named(item, 'guid', 'id').text().trim();
      return {
        url: (target && URL.parse(target, base)?.href) ?? '',
        title: named(item, 'title').first().text(),
        snippet: named(item, 'description', 'summary', 'content').first().text(),
      };
    });
  return { results, total: numberIn(named(feed, 'totalResults').text()) };
}
