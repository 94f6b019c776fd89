import type * as Plot from '@observablehq/plot';
import type { Method } from '../analysis/findings/claim.js';
import type { Row } from '../analysis/tables/table.js';
import type { Phrase, Selection, Sentence } from '../analysis/wording.js';
import type { Paper } from './papers.js';

// What a report says, in no particular format. Each writer renders all of it, or leaves out what its format cannot
// hold.

interface Placed {
  /** Only the HTML report has room for it. There, a block with a title is closed until that is clicked. */
  readonly detail?: boolean;
}

export interface Paragraph extends Placed {
  readonly kind: 'paragraph';
  readonly text: Sentence;
}

export interface Definitions extends Placed {
  readonly kind: 'definitions';
  readonly title?: string;
  readonly entries: readonly (readonly [term: string, meaning: Sentence])[];
}

/** A table as it is printed. An empty first cell continues the one above. */
export interface Grid extends Placed {
  readonly kind: 'grid';
  readonly title: string;
  readonly note?: string;
  readonly head: readonly string[];
  readonly rows: readonly (readonly Phrase[])[];
  /** How many columns, from the left, hold words and not numbers. The default is 1. */
  readonly labels?: number;
}

export type Swatch = 'fill' | 'outline' | 'line' | 'dot' | 'ring' | 'triangle' | 'diamond' | 'cross';

export interface LegendEntry {
  readonly label: string;
  readonly colour: string;
  readonly swatch?: Swatch;
}

/** What a chart is drawn with. Plot is passed in so that it loads only when something is drawn. */
export interface Canvas {
  readonly Plot: typeof Plot;
  readonly width: number;
  /** A mark's `href`. There is none outside the explorer. */
  readonly link: (pages: Selection | undefined) => string | undefined;
}

export interface Chart {
  /** Tells it from the figure's other charts. */
  readonly title?: string;
  readonly draw: (canvas: Canvas) => Plot.PlotOptions;
}

export interface Figure extends Placed {
  readonly kind: 'figure';
  /** Names its files. */
  readonly id: string;
  readonly title: string;
  readonly note?: string;
  readonly legend?: readonly LegendEntry[];
  /** One chart takes the whole width; more are set two abreast. */
  readonly charts: readonly Chart[];
  /** Its numbers, unrounded. */
  readonly data: readonly Row[];
  /** The pages behind one of those numbers. */
  pagesOf?(row: Row, column: string): Selection | undefined;
}

export type Block = Paragraph | Definitions | Grid | Figure;

export interface Section {
  readonly id: string;
  readonly title: string;
  readonly blocks: readonly Block[];
  /** For the methods: the papers whose measures it shows, and the estimators that it uses. */
  readonly papers?: readonly Paper[];
  readonly methods?: readonly Method[];
}

/** What one part of the analysis adds to the report. */
export interface Part {
  readonly sections: readonly Section[];
  /** For the JSON report: rows under the names that `export` knows them by. */
  readonly tables?: Readonly<Record<string, readonly Row[]>>;
}

export interface Headline {
  readonly value: Phrase;
  readonly label: string;
}

export interface Report extends Required<Part> {
  readonly headlines: readonly Headline[];
  readonly findings: readonly Sentence[];
  readonly title: string;
  readonly description?: string;
  readonly query?: string;
  /** Its rounds and filters, in a line. */
  readonly extent: string;
}

export const paragraph = (text: Sentence): Paragraph => ({ kind: 'paragraph', text });

/** At most `most` items at even steps, the first and last among them, for a table or chart with no room for all. */
export function evenly<T>(items: readonly T[], most: number): T[] {
  const step = Math.max(1, Math.ceil((items.length - 1) / (most - 1)));
  return items.filter((_, place) => place === 0 || (items.length - 1 - place) % step === 0);
}

/** The sections, with only the blocks that a format has room for. */
export const sectionsWith = ({ sections }: Report, keep: (block: Block) => boolean): Section[] =>
  sections
    .map((section) => ({ ...section, blocks: section.blocks.filter(keep) }))
    .filter(({ blocks }) => blocks.length > 0);

/** The same blocks, for the reader who wants more. */
export const asDetail = (blocks: readonly Block[]): Block[] => blocks.map((block) => ({ ...block, detail: true }));

export const isBrief = (block: Block): boolean => block.kind !== 'figure' && !block.detail;

export const figuresOf = ({ sections }: Report): Figure[] =>
  sections.flatMap(({ blocks }) => blocks.filter((block) => block.kind === 'figure'));

/** Returns a function that gives each table and each figure the next number, as in `Table 2.` */
export function numbering(): (block: Grid | Figure) => string {
  const last = { grid: 0, figure: 0 };
  return ({ kind }) => `${kind === 'grid' ? 'Table' : 'Figure'} ${(last[kind] += 1)}.`;
}
