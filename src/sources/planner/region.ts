import { Halt } from '../client/halt.js';
import type { Condition } from '../engine.js';

/** A part of a topic: one clause of its query, narrowed by the splits that lead to it. */
export interface Region {
  readonly clause: readonly Condition[];
  readonly path: readonly Condition[];
  /** The further pass over the topic that it belongs to. The first pass has no name. */
  readonly pass?: string;
}

export const term = (value: string): Condition => ({ kind: 'term', value, negated: false });
export const site = (value: string): Condition => ({ kind: 'site', value, negated: false });
export const including = (condition: Condition): Condition => ({ ...condition, negated: false });
export const excluding = (condition: Condition): Condition => ({ ...condition, negated: true });

export const within = (region: Region, condition: Condition): Region => ({
  ...region,
  path: [...region.path, condition],
});

export const ancestor = (region: Region, depth: number): Region => ({ ...region, path: region.path.slice(0, depth) });

/** Whether it is a whole clause in the first pass. */
export const isRoot = ({ path, pass }: Region): boolean => path.length === 0 && pass === undefined;

export const conditionsOf = ({ clause, path }: Region): Condition[] => [...clause, ...path];

/** The same for a condition and its negation, which are the two sides of one split. */
export const nameOf = ({ kind, value }: Condition): string => `${kind}:${value}`;

export const isSameSplit = (a: Condition | undefined, b: Condition | undefined): boolean =>
  a !== undefined && b !== undefined && nameOf(a) === nameOf(b);

const listed = (conditions: readonly Condition[]): string =>
  conditions.map((condition) => `${condition.negated ? '-' : '+'}${nameOf(condition)}\0`).join('');

export const keyOf = ({ clause, path, pass = '' }: Region): string => `${pass}/${listed(clause)}/${listed(path)}`;

/** Whether a region is `outer` itself, or was split from it. */
export const isWithin = (region: Region, outer: Region): boolean => keyOf(region).startsWith(keyOf(outer));

/** The depth of the split that parts two regions of one clause. */
export function partingOf(a: Region, b: Region): number {
  const depth = a.path.findIndex((condition, i) => condition.negated !== b.path[i]?.negated);
  return depth < 0 ? a.path.length - 1 : depth;
}

/** The engine works, but a pass cannot go on splitting. */
export class CannotSplit extends Halt {}

/** The two sides of a split are not two parts of its region. */
export class BrokenSplit extends Error {
  /** The length of that region's path. */
  readonly depth: number;

  constructor(depth: number, sign: string) {
    super(sign);
    this.depth = depth;
  }
}
