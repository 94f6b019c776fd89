import { GAP, type Gap } from './text-builder.js';

/** What a tag does to the text. */
export interface Element {
  /** In lower case. */
  readonly name: string;
  readonly gap: Gap;
  /** Whether it does more than make its gap. */
  readonly active: boolean;
}

const names = (list: string): string[] => list.split(/\s+/);

const BLOCKS = names(`address article aside blockquote body br button caption center dd details dialog dir div dl dt
  fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr legend li listing main marquee menu nav
  noframes ol optgroup option p pre section select summary svg table tbody td text textarea tfoot th thead title tr ul xmp`);
/** A reader may or may not see a word end at these. */
const SET_OFF = names('sup sub label tspan img q');
const ACTIVE =
  names(`a annotation area base embed frame iframe img input link meta noembed noscript object plaintext pre
  rb rp rt ruby script style svg template textarea title xmp`);
const COMMON_INLINE = names('span b i u em code font path small tt');

function gapOf(name: string): Gap {
  if (BLOCKS.includes(name)) return GAP.line;
  return SET_OFF.includes(name) ? GAP.maybe : GAP.tag;
}

const ELEMENTS = new Map(
  [...BLOCKS, ...SET_OFF, ...ACTIVE, ...COMMON_INLINE].map((name): [string, Element] => {
    return [name, { name, gap: gapOf(name), active: ACTIVE.includes(name) }];
  }),
);

/** A short name as a number, in any case, so that most tags are known without making a string. 0 for any other. */
function keyOf(source: Buffer, start: number, end: number): number {
  if (end - start > 4) return 0;
  let key = 0;
  for (let at = start; at < end; at++) {
    const code = source[at] ?? 0;
    if (code < 48 || code > 122) return 0;
    key = (key << 7) | code | 32;
  }
  return key;
}

const BY_KEY = new Map([...ELEMENTS].map(([name, element]) => [keyOf(Buffer.from(name), 0, name.length), element]));
BY_KEY.delete(0);

export function elementAt(source: Buffer, start: number, end: number): Element {
  const common = BY_KEY.get(keyOf(source, start, end));
  if (common) return common;
  const name = source.toString('latin1', start, end).toLowerCase();
  return ELEMENTS.get(name) ?? { name, gap: GAP.tag, active: false };
}
