import type { Block, Figure, Grid, Report, Section } from '../model.js';

/** The sections, with only the blocks that a format has room for. */
export const sectionsWith = ({ sections }: Report, keep: (block: Block) => boolean): Section[] =>
  sections
    .map((section) => ({ ...section, blocks: section.blocks.filter(keep) }))
    .filter(({ blocks }) => blocks.length > 0);

export const isBrief = (block: Block): boolean => block.kind !== 'figure' && !block.detail;

export const figuresOf = ({ sections }: Report): Figure[] =>
  sections.flatMap(({ blocks }) => blocks.filter((block) => block.kind === 'figure'));

/** Returns a function that gives each table and each figure the next number, as in `Table 2.` */
export function numbering(): (block: Grid | Figure) => string {
  const last = { grid: 0, figure: 0 };
  return ({ kind }) => `${kind === 'grid' ? 'Table' : 'Figure'} ${(last[kind] += 1)}.`;
}
