import type { Condition } from '../engine.js';

/** A part of a topic: one clause of its query, narrowed by the splits that lead to it. */
export interface Region {
  readonly clause: readonly Condition[];
  readonly path: readonly Condition[];
}

export const term = (value: string): Condition => ({ kind: 'term', value, negated: false });
export const including = (condition: Condition): Condition => ({ ...condition, negated: false });
export const excluding = (condition: Condition): Condition => ({ ...condition, negated: true });

export const within = (region: Region, condition: Condition): Region => ({
  ...region,
  path: [...region.path, condition],
});

export const ancestor = (region: Region, depth: number): Region => ({ ...region, path: region.path.slice(0, depth) });

export const isRoot = ({ path }: Region): boolean => path.length === 0;

export const conditionsOf = ({ clause, path }: Region): Condition[] => [...clause, ...path];

/** The same for a condition and its negation, which are the two sides of one split. */
export const nameOf = ({ kind, value }: Condition): string => `${kind}:${value}`;

export const isSameSplit = (a: Condition | undefined, b: Condition | undefined): boolean =>
  a !== undefined && b !== undefined && nameOf(a) === nameOf(b);

const listed = (conditions: readonly Condition[]): string =>
  conditions.map((condition) => `${condition.negated ? '-' : '+'}${nameOf(condition)}\0`).join('');

export const keyOf = ({ clause, path }: Region): string => `${listed(clause)}/${listed(path)}`;

/** Whether a region is `outer` itself, or was split from it. */
export const isWithin = (region: Region, outer: Region): boolean => keyOf(region).startsWith(keyOf(outer));

/** The depth of the split that parts two regions of one clause. */
export function partingOf(a: Region, b: Region): number {
  const depth = a.path.findIndex((condition, i) => condition.negated !== b.path[i]?.negated);
  return depth < 0 ? a.path.length - 1 : depth;
}

/** The two sides of a split are not two parts of its region. */
export class BrokenSplit extends Error {
  /** The length of that region's path. */
  readonly depth: number;

  constructor(depth: number, sign: string) {
    super(sign);
    this.depth = depth;
  }
}
