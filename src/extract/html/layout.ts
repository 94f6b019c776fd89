import type { Body } from '../../model/document.js';
import type { LayoutBlock, BlockRole, Layout } from '../../model/layout.js';
import { addTo } from '../../system/maps.js';
import { toUtf8 } from '../charset.js';
import { readHtml } from './html-text.js';
import type { Scanner } from './scanner.js';

const BLOCKS = new Set(
  'article aside center dialog div dl footer form h1 header main menu nav ol p section select table td ul'.split(' '),
);
const LISTS = new Set(['ul', 'ol']);
const ROLE_OF_ELEMENT: ReadonlyMap<string, BlockRole> = new Map([
  ['main', 'main'],
  ['article', 'article'],
  ['h1', 'heading'],
  ...['nav', 'aside', 'footer', 'dialog', 'menu', 'select'].map((name) => [name, 'template'] as const),
]);
const TEMPLATE_ROLE = /^(?:navigation|banner|contentinfo|complementary|search|menu|menubar|dialog)$/;
const TEMPLATE_WORDS = [
  'nav|navbar|navigation|navheader|navfooter|menu|breadcrumbs?|sidebar|footer|masthead|banner',
  'ads?|advert[a-z]*|promo|cookies?|consent|related|share|social|ticker|trending',
];
const TEMPLATE_NAME = new RegExp(`^header$|(?:^|[\\s_-])(?:${TEMPLATE_WORDS.join('|')})(?:$|[\\s_-])`, 'i');
const HIDDEN = /display\s*:\s*none/i;

/** An element that has not ended yet. Places are counted in characters of the body's text. */
interface OpenBlock {
  readonly name: string;
  readonly start: number;
  readonly role: BlockRole | undefined;
}

/** Notes where blocks and links start and end in the text, while the text is being gathered. */
class LayoutRecorder {
  readonly blocks: LayoutBlock[] = [];
  /** The start and end of each link in turn. */
  readonly links: number[] = [];
  private readonly open: OpenBlock[] = [];
  private readonly openCounts = new Map<string, number>();
  private link: { readonly start: number; readonly depth: number } | undefined;

  tag(tag: Scanner, name: string, at: number): void {
    if (name === 'a') {
      this.endLink(at);
      if (!tag.closing && tag.attribute('href') !== undefined) this.link = { start: at, depth: this.open.length };
    } else if (BLOCKS.has(name)) {
      if (tag.closing) this.close(name, at);
      else this.start(tag, name, at);
    }
  }

  finish(at: number): void {
    this.endLink(at);
    // An element that is never closed would claim the rest of the page, so it loses its role.
    for (const { start } of this.open.toReversed()) this.blocks.push({ from: start, to: at });
  }

  private start(tag: Scanner, name: string, at: number): void {
    // HTML lets the end tags of these two be left out.
    if (this.open.at(-1)?.name === 'p') this.close('p', at);
    if (name === 'td' && this.open.at(-1)?.name === 'td') this.close('td', at);
    this.open.push({ name, start: at, role: this.roleOf(tag, name) });
    addTo(this.openCounts, name);
  }

  private roleOf(tag: Scanner, name: string): BlockRole | undefined {
    if (name === 'header')
      return this.openCounts.get('main') || this.openCounts.get('article') ? undefined : 'template';
    const stated = tag.attribute('role');
    if (stated === 'main') return 'main';
    if (stated && TEMPLATE_ROLE.test(stated)) return 'template';
    const role = ROLE_OF_ELEMENT.get(name);
    if (role) return role;
    const isNamed = TEMPLATE_NAME.test(tag.attribute('id') ?? '') || TEMPLATE_NAME.test(tag.attribute('class') ?? '');
    const isHidden = tag.attribute('hidden') !== undefined || HIDDEN.test(tag.attribute('style') ?? '');
    return isNamed || isHidden ? 'maybe-template' : undefined;
  }

  /** Ends the innermost element of this name, and any that are still open inside it. */
  private close(name: string, at: number): void {
    if (!this.openCounts.get(name)) return;
    for (let block = this.open.pop(); block; block = block.name === name ? undefined : this.open.pop()) {
      this.openCounts.set(block.name, (this.openCounts.get(block.name) ?? 1) - 1);
      // A list within a list is a part of it, and is menu or content as the whole list is.
      const isSublist = LISTS.has(block.name) && !block.role && LISTS.has(this.open.at(-1)?.name ?? '');
      if (at > block.start && !isSublist) this.blocks.push({ from: block.start, to: at, role: block.role });
    }
    if (this.link && this.link.depth > this.open.length) this.endLink(at);
  }

  private endLink(at: number): void {
    if (this.link) this.links.push(this.link.start, at);
    this.link = undefined;
  }
}

function lineStartsOf(text: string): number[] {
  const starts = [0];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  return starts;
}

/** The first line that starts at this place or after it. */
function lineFrom(starts: readonly number[], place: number): number {
  let low = 0;
  let high = starts.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((starts[middle] ?? 0) < place) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The text of an HTML page, exactly as a round reads it, and how its lines stood in the markup. */
export function layoutOf({ bytes, contentType }: Body): { text: string; layout: Layout } {
  const recorder = new LayoutRecorder();
  const { text, title } = readHtml(toUtf8(bytes, { contentType }).bytes, (tag, name, at) =>
    recorder.tag(tag, name, at),
  );
  const bodyStart = title ? title.length + 1 : 0;
  recorder.finish(text.length - bodyStart);

  const starts = lineStartsOf(text);
  const blocks = recorder.blocks.map(({ from, to, role }) => ({
    from: lineFrom(starts, bodyStart + from),
    to: lineFrom(starts, bodyStart + to),
    role,
  }));
  const linked = starts.map(() => 0);
  for (let i = 0; i < recorder.links.length; i += 2) {
    const start = bodyStart + (recorder.links[i] ?? 0);
    const end = bodyStart + (recorder.links[i + 1] ?? 0);
    // A link may hold several lines.
    for (let line = lineFrom(starts, start + 1) - 1; (starts[line] ?? Infinity) < end; line++) {
      const lineEnd = (starts[line + 1] ?? text.length + 1) - 1;
      linked[line] = (linked[line] ?? 0) + Math.min(end, lineEnd) - Math.max(start, starts[line] ?? 0);
    }
  }
  return { text, layout: { blocks, linked } };
}
