import { detached } from '../bytes.js';
import type { PartialExtraction } from '../context.js';
import { Scanner } from './scanner.js';
import { GAP, TextBuilder } from './text-builder.js';
import { isMountPoint, isShown, unseenIn, type Signs } from './unseen.js';

const RUNS = /^\s*(?:$|module|(?:text|application)\/(?:x-)?(?:java|ecma|j)script)/i;
const SHOWS_VALUE = /^(?:text|search|submit|button|reset|email|url)$/;
/** A page with more text than this is not an empty shell for scripts to fill, so we stop looking for signs of one. */
const LONGEST_SHELL = 2000;

/** A page is read without a pause, so all pages can share this. One for each would keep the garbage collector busy. */
const BODY_CODES = new Uint16Array(256 * 1024);

/** Is told of each tag, with the number of characters in the body's text so far. */
export type TagListener = (tag: Scanner, name: string, at: number) => void;

/** One pass over the tags of an HTML document, which gathers its text and links. */
class HtmlText {
  private readonly tags: Scanner;
  private readonly body: TextBuilder;
  /** Ruby annotations would split the words that they explain, so they follow the text. */
  private readonly ruby = new TextBuilder();
  private readonly links: string[] = [];
  private readonly signs: Signs = { scripts: false, mountPoint: false, frameset: false, frames: false, noscript: '' };
  private readonly facts: { -readonly [Key in keyof PartialExtraction]?: PartialExtraction[Key] } = {};
  /** Where text goes; nowhere inside `rp`. */
  private into: TextBuilder | undefined;
  private templates = 0;
  private preformatted = 0;
  private inSvg = false;
  private noscriptStart: number | undefined;
  private linkEnd = -1;

  constructor(
    html: Buffer,
    private readonly onTag?: TagListener,
  ) {
    this.tags = new Scanner(html);
    this.into = this.body = new TextBuilder(BODY_CODES);
  }

  read(): PartialExtraction {
    const tags = this.tags;
    while (tags.next()) {
      if (tags.textEnd > tags.textStart) this.addText();
      const { element } = tags;
      if (!element) continue;
      if (this.templates === 0) this.onTag?.(tags, element.name, this.body.length);
      this.body.gap(element.gap);
      if (element.gap === GAP.line) this.into = this.body;
      if (this.body.length < LONGEST_SHELL && !tags.closing) this.signs.mountPoint ||= isMountPoint(tags, element.name);
      if (!element.active) continue;
      if (tags.closing) this.close(element.name);
      else this.open(element.name);
    }
    const body = this.body.toString();
    return {
      ...this.facts,
      text: [this.facts.title, body, this.ruby.toString()].filter(Boolean).join('\n'),
      links: this.links.length > 0 ? detached(this.links.join('\0')).split('\0') : [],
      ...unseenIn(body, this.signs),
    };
  }

  private addText(hasEntities = true): void {
    const { bytes, textStart, textEnd } = this.tags;
    if (this.templates === 0) this.into?.addUtf8(bytes, textStart, textEnd, this.preformatted > 0, hasEntities);
  }

  private kept(attribute: string): string | undefined {
    const value = this.tags.attribute(attribute);
    return value === undefined ? undefined : detached(value.trim());
  }

  private link(attribute: string): void {
    const target = this.tags.attribute(attribute)?.trim();
    if (target && target[0] !== '#' && !target.includes('\0')) this.links.push(target);
  }

  private open(name: string): void {
    const tags = this.tags;
    if (name === 'script') this.signs.scripts ||= RUNS.test(tags.attribute('type') ?? '');
    if (name === 'script' || name === 'style' || name === 'noembed' || name === 'annotation') return tags.takeRaw();
    // A template with a shadow root is shown in place.
    if (name === 'template' && !tags.selfClosing && (this.templates > 0 || !tags.attribute('shadowrootmode'))) {
      this.templates++;
    }
    if (this.templates > 0) return;
    switch (name) {
      case 'a':
        if (this.linkEnd === this.body.length) this.body.gap(GAP.maybe);
        return this.link('href');
      case 'area':
        this.link('href');
        return this.body.addApart(tags.attribute('alt'));
      case 'img':
        return this.body.addApart(tags.attribute('alt'));
      case 'input':
        return this.input();
      case 'title':
        return this.title();
      case 'textarea':
      case 'xmp':
      case 'plaintext':
        tags.takeRaw();
        return this.addText(name === 'textarea');
      case 'frame':
        this.signs.frameset = true;
        return this.link('src');
      case 'iframe':
      case 'embed':
      case 'object':
        this.signs.frames ||= this.noscriptStart === undefined && isShown(tags);
        this.link(name === 'object' ? 'data' : 'src');
        return name === 'iframe' ? tags.takeRaw() : undefined;
      default:
        this.note(name);
    }
  }

  /** Elements that add no text of their own. */
  private note(name: string): void {
    const { tags, facts } = this;
    if (name === 'pre') this.preformatted++;
    else if (name === 'svg') this.inSvg = !tags.selfClosing;
    else if (name === 'rt') this.into = this.ruby;
    else if (name === 'rp') this.into = undefined;
    else if (name === 'rb' || name === 'ruby') this.into = this.body;
    else if (name === 'noscript') this.noscriptStart ??= this.body.length;
    else if (name === 'base') facts.base ??= this.kept('href');
    else if (name === 'link' && /(?:^|\s)canonical(?:\s|$)/i.test(tags.attribute('rel') ?? '')) {
      facts.canonical ??= this.kept('href');
    } else if (name === 'meta' && tags.attribute('http-equiv')?.trim().toLowerCase() === 'refresh') {
      if (this.noscriptStart === undefined) facts.refresh ??= this.kept('content');
    }
    if (name === 'noscript') this.body.gap(GAP.space);
  }

  private close(name: string): void {
    if (name === 'a') this.linkEnd = this.body.length;
    else if (name === 'template') this.templates = Math.max(0, this.templates - 1);
    else if (name === 'pre') this.preformatted = Math.max(0, this.preformatted - 1);
    else if (name === 'svg') this.inSvg = false;
    else if (name === 'rt' || name === 'rp' || name === 'ruby') this.into = this.body;
    else if (name === 'noscript' && this.noscriptStart !== undefined) {
      if (this.body.length < LONGEST_SHELL) this.signs.noscript += this.body.toString(this.noscriptStart);
      this.noscriptStart = undefined;
      this.body.gap(GAP.space);
    }
    if (name === 'ruby') this.ruby.gap(GAP.space);
  }

  private input(): void {
    const tags = this.tags;
    const type = tags.attribute('type')?.toLowerCase() ?? 'text';
    if (type === 'password') this.facts.hasPasswordField = true;
    if (type === 'image') this.body.addApart(tags.attribute('alt'));
    if (SHOWS_VALUE.test(type)) this.body.addApart(tags.attribute('value') || tags.attribute('placeholder'));
  }

  private title(): void {
    const tags = this.tags;
    if (this.inSvg || this.facts.title !== undefined) return;
    const start = tags.end;
    tags.takeRaw();
    // A title that is never closed would swallow the page, markup and all.
    if (tags.end === tags.html.length) {
      const nextTag = tags.html.indexOf('<', start);
      if (nextTag >= 0) tags.textEnd = tags.end = nextTag;
    }
    const title = new TextBuilder();
    title.addUtf8(tags.bytes, tags.textStart, tags.textEnd);
    this.facts.title = title.toString();
  }
}

/** What a reader sees in a page, and what the page says of its links and its own address. Bytes are valid UTF-8. */
export const readHtml = (html: string | Buffer, onTag?: TagListener): PartialExtraction =>
  new HtmlText(typeof html === 'string' ? Buffer.from(html) : html, onTag).read();
