import { normalForm } from '../../query/normal-form.js';
import type { Query } from '../../query/query.js';
import type { Condition } from '../engine.js';

/** A part of a topic: one clause of its query, narrowed by the splits that lead to it. */
export interface Region {
  readonly clause: readonly Condition[];
  readonly path: readonly Condition[];
}

/** The query with its ORs multiplied out, since engines disagree on OR and on brackets. */
export const rootsOf = (query: Query): Region[] =>
  normalForm(query).map(({ include, exclude }) => ({
    clause: [
      ...include.map(({ kind, value }) => ({ kind, value, negated: false })),
      ...exclude.map(({ kind, value }) => ({ kind, value, negated: true })),
    ],
    path: [],
  }));

export const including = (condition: Condition): Condition => ({ ...condition, negated: false });
export const excluding = (condition: Condition): Condition => ({ ...condition, negated: true });

export const within = ({ clause, path }: Region, condition: Condition): Region => ({
  clause,
  path: [...path, condition],
});

export const ancestor = ({ clause, path }: Region, depth: number): Region => ({ clause, path: path.slice(0, depth) });

export const conditionsOf = ({ clause, path }: Region): Condition[] => [...clause, ...path];

export const nameOf = ({ kind, value }: Condition): string => `${kind}:${value}`;

const listed = (conditions: readonly Condition[]): string =>
  conditions.map((condition) => `${condition.negated ? '-' : '+'}${nameOf(condition)}\0`).join('');

/** A region's key begins with that of each region that holds it. */
export const keyOf = ({ clause, path }: Region): string => `${listed(clause)}/${listed(path)}`;

/** The depth of the split that parts two regions of one clause. */
export function partingOf(a: Region, b: Region): number {
  const depth = a.path.findIndex((condition, i) => condition.negated !== b.path[i]?.negated);
  return depth < 0 ? a.path.length - 1 : depth;
}
