/**
 * What an element says that it holds. `main`: the page's own content. `template`: a menu, banner, sidebar or footer.
 * `maybe-template`: only its class or id suggests that, or it is hidden.
 */
export type BlockRole = 'main' | 'article' | 'heading' | 'template' | 'maybe-template';

/** An element that holds whole lines of a page's text: from the line `from` up to, but not including, the line `to`. */
export interface LayoutBlock {
  readonly from: number;
  readonly to: number;
  readonly role?: BlockRole;
}

/** How the lines of an HTML page's text stood in its markup. Lines are counted from 0, and the title is one of them. */
export interface Layout {
  /** Each block comes after all the blocks inside it. */
  readonly blocks: readonly LayoutBlock[];
  /** For each line, how many of its characters are in links. */
  readonly linked: readonly number[];
}
