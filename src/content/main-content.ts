// A page's main content is its text without the site's template. This folder finds it, and compares it. It is pure:
// it is given texts, and reads nothing itself.
//
// Two kinds of evidence tell the two apart, line by line. The layout says which lines are links, and which elements
// call themselves menus or footers. recurrence.ts counts on how many of the site's pages each line stands, which is
// the only evidence on the many sites that mark nothing. This file weighs the two. separator.ts applies it to an
// archive's texts, among the pages that origins.ts names, and stored.ts keeps the results.
//
// similarity.ts compares main contents, and moves.ts finds with it where lost pages went. move-rules.ts and
// signature.ts give a round the addresses to guess and the words to ask an engine for.
import type { LayoutBlock, Layout } from '../model/layout.js';
import { Recurrence, TITLE_SEPARATOR, lineHashesOf, type LineHashes, type PageText } from './recurrence.js';

/** The stretches of a text that are its main content: a start and an end for each, counted in characters. */
export type Stretches = readonly number[];

export interface LaidOutText extends PageText {
  /** Without it, only recurrence counts. */
  readonly layout?: Layout;
}

interface Line {
  readonly start: number;
  readonly length: number;
  /** Whether most of it is links. */
  readonly isLink: boolean;
  /** Whether some other pages of the site have it too. */
  readonly isRepeated: boolean;
  /** Whether a large share of the site's pages have it. */
  readonly isCommon: boolean;
  /** Whether the markup says that it is a part of the template. */
  isMarked: boolean;
}

const LINK_SHARE = 0.6;
const COMMON_SHARE = 0.4;
/** On a site with fewer different pages than this, a line that no other page has may still be template. */
const ENOUGH_PAGES = 3;
const LARGE_SITE = 50;
/** A line of prose is at least this long. Shorter ones are headings, labels and the entries of menus. */
const PROSE = 60;
/** So many common links in a row are a menu, wherever they stand. */
const MENU_LINKS = 3;
const NEARLY_ALL = 0.8;

const isCommon = (count: number, { pages }: Recurrence): boolean => count > 1 && count >= COMMON_SHARE * pages;
const holds = (outer: LayoutBlock, inner: LayoutBlock): boolean => outer.from <= inner.from && outer.to >= inner.to;
const has = ({ from, to }: LayoutBlock, line: number): boolean => line >= from && line < to;

function linesOf({ text, layout }: LaidOutText, hashes: LineHashes, site: Recurrence): Line[] {
  // On a large site, two or three pages have the same line by chance.
  const repeated = site.pages < LARGE_SITE ? 2 : 4;
  let start = 0;
  return Array.from(hashes.lines, (hash, i) => {
    const end = i + 1 < hashes.lines.length ? text.indexOf('\n', start) : text.length;
    const count = site.pagesWithLine(hash);
    const line = {
      start,
      length: end - start,
      isLink: (layout?.linked[i] ?? 0) > LINK_SHARE * (end - start),
      isRepeated: count >= repeated,
      isCommon: isCommon(count, site),
      isMarked: false,
    };
    start = end + 1;
    return line;
  });
}

/** Returns the function that adds up a weight over the lines of a block, in constant time. */
function summing(lines: readonly Line[], weightOf: (line: Line) => number): (block: LayoutBlock) => number {
  const sums = [0];
  for (const line of lines) sums.push((sums.at(-1) ?? 0) + weightOf(line));
  return ({ from, to }) => (sums[to] ?? 0) - (sums[from] ?? 0);
}

/** Marks the lines in menus, sidebars and footers, and returns the part that the page calls its content, or else `body`. */
function applyRoles(lines: readonly Line[], blocks: readonly LayoutBlock[], body: LayoutBlock): LayoutBlock {
  const proseIn = summing(lines, (line) => (line.isLink || line.isCommon ? 0 : line.length));
  const hasMostProse = (block: LayoutBlock): boolean => proseIn(block) > proseIn(body) / 2;
  const mains = blocks.filter(({ role }) => role === 'main');
  const articles = blocks.filter(({ role }) => role === 'article');
  const heading = blocks.find(({ role }) => role === 'heading');
  let markedFrom = Infinity;
  // From the outermost block inwards, so that no line is marked twice.
  for (const block of blocks.toReversed()) {
    if (block.from >= markedFrom || (block.role !== 'template' && block.role !== 'maybe-template')) continue;
    // Wrappers have such names too, as in class="with-sidebar".
    const hasHeading = heading !== undefined && holds(block, heading);
    const isWrapper = hasMostProse(block) && (block.role === 'maybe-template' || hasHeading);
    if (isWrapper || (mains[0] && holds(block, mains[0]))) continue;
    for (const line of lines.slice(block.from, block.to)) line.isMarked = true;
    markedFrom = block.from;
  }
  const main = mains.at(-1);
  if (main && mains.every((other) => holds(main, other))) return main;
  const [article] = articles;
  return article && articles.length === 1 && hasMostProse(article) ? article : body;
}

/** How strongly a line speaks for the main content being here (above 0) or elsewhere (below 0). */
function weightOf(line: Line, isWellKnown: boolean): number {
  if (line.isCommon) return -line.length;
  if (line.isMarked) return line.isLink || line.isRepeated ? -line.length : 0;
  if (!line.isLink) return line.isRepeated && line.length < PROSE ? 0 : line.length;
  // A list of links that no other page has is content, as on an index page.
  return isWellKnown && !line.isRepeated ? line.length / 4 : -line.length / 2;
}

/** The run of lines with the greatest weight, which is the heart of the main content. It is empty if none has any. */
function coreOf(lines: readonly Line[], { from, to }: LayoutBlock, isWellKnown: boolean): LayoutBlock {
  let best = { from, to: from, weight: 0 };
  let start = from;
  let weight = 0;
  for (let i = from; i < to; i++) {
    if (weight <= 0) {
      start = i;
      weight = 0;
    }
    weight += weightOf(lines[i] as Line, isWellKnown);
    if (weight > best.weight) best = { from: start, to: i + 1, weight };
  }
  return best;
}

/** Common links such as "Next" end the core, though the page's own title or its neighbour's may stand beyond them. */
function withinCommonLinks(lines: readonly Line[], core: LayoutBlock): LayoutBlock {
  const part = lines.slice(core.from, core.to);
  const isProse = (line: Line): boolean => !line.isLink && !line.isCommon && line.length >= PROSE;
  const first = part.findIndex(isProse);
  if (first < 0) return core;
  const last = part.findLastIndex(isProse);
  let from = part.findLastIndex((line, i) => i < first && line.isCommon && line.isLink) + 1;
  let to = part.findIndex((line, i) => i > last && line.isCommon && line.isLink);
  if (to < 0) to = part.length;
  // The links next to those belong with them.
  while (from > 0 && part[from]?.isLink) from++;
  while (to < part.length && part[to - 1]?.isLink) to--;
  return { from: core.from + from, to: core.from + to };
}

/** Whether each line is in a run of common links. */
function runsOfCommonLinks(lines: readonly Line[]): boolean[] {
  const inMenu = lines.map(() => false);
  let run = 0;
  for (const [i, line] of lines.entries()) {
    run = line.isCommon && line.isLink ? run + 1 : 0;
    if (run >= MENU_LINKS) inMenu.fill(true, i + 1 - MENU_LINKS, i + 1);
  }
  return inMenu;
}

/** The largest blocks that lie beside the core, and do not overlap it. */
function blocksBeside(core: LayoutBlock, blocks: readonly LayoutBlock[], root: LayoutBlock): LayoutBlock[] {
  const beside: LayoutBlock[] = [];
  for (const block of blocks.toReversed()) {
    const isBeside = holds(root, block) && (block.to <= core.from || block.from >= core.to);
    if (isBeside && block.from < (beside.at(-1)?.from ?? Infinity)) beside.push(block);
  }
  return beside;
}

/** Whether each line is in a menu that the markup does not mark. `container` is the content's own element, if it has one. */
function menusOf(
  lines: readonly Line[],
  beside: readonly LayoutBlock[],
  container: LayoutBlock | undefined,
): boolean[] {
  const inMenu = runsOfCommonLinks(lines);
  const shareOf = (holdsFor: (line: Line) => boolean): ((block: LayoutBlock) => number) => {
    const part = summing(lines, (line) => (holdsFor(line) ? line.length : 0));
    const whole = summing(lines, (line) => line.length);
    return (block) => part(block) / whole(block);
  };
  const sharedIn = shareOf((line) => line.isCommon || line.isMarked || line.isRepeated);
  const menuLikeIn = shareOf((line) => line.isCommon || line.isMarked || line.isLink);
  const notOwnIn = shareOf((line) => line.isLink || line.isRepeated || line.isMarked);
  for (const block of beside) {
    // A list of links inside the content's own element is content, unless other pages have nearly all of it too.
    const isInContent = container !== undefined && holds(container, block);
    const isMenu = isInContent ? sharedIn(block) > NEARLY_ALL && menuLikeIn(block) > 0.5 : notOwnIn(block) > 0.5;
    if (isMenu) inMenu.fill(true, block.from, block.to);
  }
  return inMenu;
}

/** Whether each line is main content. */
function chooseLines(
  lines: readonly Line[],
  blocks: readonly LayoutBlock[],
  body: LayoutBlock,
  isWellKnown: boolean,
): boolean[] {
  const root = applyRoles(lines, blocks, body);
  const core = withinCommonLinks(lines, coreOf(lines, root, isWellKnown));
  if (core.from === core.to) {
    // The page has no prose of its own. It is a list of links, or has nothing but the template.
    const unmarked = lines.map((line, i) => has(root, i) && !line.isMarked);
    const own = lines.map((line, i) => unmarked[i] === true && !line.isCommon);
    return own.includes(true) ? own : unmarked;
  }

  const isAroundCore = (block: LayoutBlock): boolean => holds(block, core) && block.to - block.from > 1;
  const container = root === body ? blocks.find(isAroundCore) : root;
  const inMenu = menusOf(lines, blocksBeside(core, blocks, root), container);
  const headings = new Set(blocks.flatMap(({ role, from }) => (role === 'heading' ? from : [])));
  return lines.map((line, i) => {
    const isOwn = !line.isLink && !line.isRepeated;
    if (isOwn && headings.has(i)) return true;
    if (!has(root, i)) return false;
    // Authors put their own notes and boxes in such elements too.
    if (line.isMarked) return isOwn && line.length >= PROSE && has(container ?? core, i);
    if (inMenu[i]) return isOwn && line.length >= PROSE;
    if (has(core, i)) return true;
    if (line.isCommon) return false;
    return !line.isLink || (container !== undefined && has(container, i));
  });
}

/** The parts of a title that are not the site's name. */
function titleStretches(title: string, hashes: LineHashes, site: Recurrence): number[] {
  const bounds = [
    0,
    ...[...title.matchAll(TITLE_SEPARATOR)].flatMap((hit) => [hit.index, hit.index + hit[0].length]),
    title.length,
  ];
  const stretches: number[] = [];
  let wasKept = false;
  for (const [i, hash] of hashes.titleParts.entries()) {
    const isKept = !isCommon(site.pagesWithTitlePart(hash), site);
    if (isKept && wasKept) stretches.pop();
    else if (isKept) stretches.push(bounds[2 * i] ?? 0);
    if (isKept) stretches.push(bounds[2 * i + 1] ?? 0);
    wasKept = isKept;
  }
  return stretches;
}

/** Finds the main content of an HTML page. `site` counts the pages of its site, this one among them. */
export function mainStretches(page: LaidOutText, hashes: LineHashes, site: Recurrence): Stretches {
  const { title, text, layout } = page;
  const hasTitle = Boolean(title) && text.startsWith(title ?? '');
  const lines = linesOf(page, hashes, site);
  const body = { from: hasTitle ? 1 : 0, to: lines.length };
  const isMain = chooseLines(lines, layout?.blocks ?? [], body, site.pages >= ENOUGH_PAGES);
  const stretches = title && hasTitle ? titleStretches(title, hashes, site) : [];
  for (const [i, { start, length }] of lines.entries()) {
    if (!isMain[i]) continue;
    if (isMain[i - 1]) stretches.pop();
    else stretches.push(start);
    stretches.push(start + length);
  }
  return stretches;
}

export function textOf(text: string, stretches: Stretches): string {
  const pieces: string[] = [];
  for (let i = 0; i < stretches.length; i += 2) pieces.push(text.slice(stretches[i], stretches[i + 1]));
  return pieces.join('\n');
}

/** The main content of one HTML page, given any other pages of its site that are at hand. */
export function mainContentOf(page: LaidOutText, others: readonly PageText[] = []): string {
  const hashes = lineHashesOf(page);
  return textOf(page.text, mainStretches(page, hashes, new Recurrence([hashes, ...others.map(lineHashesOf)])));
}
