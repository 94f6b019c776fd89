import { gunzipSync } from 'node:zlib';
import { Parser } from 'htmlparser2';
import { identify } from '../../model/url.js';

/** The protocol allows 50 MiB. */
const MAX_BYTES = 64 * 1024 * 1024;

export interface Sitemap {
  readonly pages: readonly string[];
  readonly sitemaps: readonly string[];
}

/** Where an address stands, as parent and element, in the protocol's own formats and in RSS. */
const PLACES: ReadonlyMap<string, keyof Sitemap> = new Map([
  ['url loc', 'pages'],
  ['sitemap loc', 'sitemaps'],
  ['item link', 'pages'],
]);

function decoded(bytes: Uint8Array): string {
  const isGzip = bytes[0] === 0x1f && bytes[1] === 0x8b;
  const plain = isGzip ? gunzipSync(bytes, { maxOutputLength: MAX_BYTES }) : bytes;
  const isUtf16 = plain[0] === 0xff && plain[1] === 0xfe;
  return new TextDecoder(isUtf16 ? 'utf-16le' : 'utf-8').decode(plain);
}

function readXml(xml: string, base: string): Sitemap {
  const found = { pages: [] as string[], sitemaps: [] as string[] };
  const path: string[] = [];
  let text = '';
  function add(list: keyof Sitemap | undefined, address: string | undefined): void {
    const url = list && address?.trim() && identify(address.trim(), base);
    if (list && url) found[list].push(url);
  }
  const handlers: ConstructorParameters<typeof Parser>[0] = {
    onopentag(name, { href, rel = 'alternate' }) {
      // An Atom feed has the address in an attribute.
      if (name === 'link' && path.at(-1) === 'entry' && rel === 'alternate') add('pages', href);
      path.push(name.slice(name.indexOf(':') + 1));
      text = '';
    },
    ontext: (more) => (text += more),
    onclosetag() {
      add(PLACES.get(`${path.at(-2)} ${path.at(-1)}`), text);
      path.pop();
    },
  };
  new Parser(handlers, { xmlMode: true }).end(xml);
  return found;
}

/** A sitemap or an index of them: XML, a feed or a line for each URL, gzipped or not. Nothing if the gzip is bad. */
export function readSitemap(bytes: Uint8Array, url: string): Sitemap | undefined {
  let text: string;
  try {
    text = decoded(bytes);
  } catch {
    return undefined;
  }
  if (/^\s*</.test(text)) return readXml(text, url);
  return { pages: text.split(/[\r\n]+/).flatMap((line) => identify(line.trim()) ?? []), sitemaps: [] };
}

/** The sitemaps that a robots.txt names. */
export const sitemapsNamedIn = (robots: Uint8Array, url: string): string[] =>
  Array.from(new TextDecoder().decode(robots).matchAll(/^[ \t]*sitemap[ \t]*:[ \t]*(\S+)/gim)).flatMap(
    ([, address = '']) => identify(address, url) ?? [],
  );
