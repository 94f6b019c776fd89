import { InputError } from '../system/errors.js';
import { fold } from './fold.js';
import type { Atom, Query } from './query.js';

/** A query with no OR and no brackets: the form that every engine understands. */
export interface Clause {
  readonly include: readonly Atom[];
  readonly exclude: readonly Atom[];
}

const MAX_CLAUSES = 256;

const keyOf = ({ kind, value }: Atom): string => `${kind} ${fold(value)}`;
const distinct = (atoms: readonly Atom[]): Atom[] => [...new Map(atoms.map((atom) => [keyOf(atom), atom])).values()];
const has = (atoms: readonly Atom[], wanted: Atom): boolean => atoms.some((atom) => keyOf(atom) === keyOf(wanted));

const both = (a: Clause, b: Clause): Clause => ({
  include: distinct([...a.include, ...b.include]),
  exclude: distinct([...a.exclude, ...b.exclude]),
});

const covers = (wide: Clause, narrow: Clause): boolean =>
  wide.include.every((atom) => has(narrow.include, atom)) && wide.exclude.every((atom) => has(narrow.exclude, atom));

function limited(clauses: Clause[]): Clause[] {
  if (clauses.length <= MAX_CLAUSES) return clauses;
  throw new InputError(
    `The query's ORs multiply out to more than ${MAX_CLAUSES} separate searches.`,
    'Use fewer alternatives, or divide the topic in two.',
  );
}

function expand(query: Query, negated: boolean): Clause[] {
  if ('value' in query) return [negated ? { include: [], exclude: [query] } : { include: [query], exclude: [] }];
  if (query.kind === 'not') return expand(query.operand, !negated);
  const parts = query.operands.map((operand) => expand(operand, negated));
  if ((query.kind === 'or') !== negated) return limited(parts.flat());
  return parts.reduce((earlier, part) => limited(earlier.flatMap((a) => part.map((b) => both(a, b)))));
}

/** Clauses whose union is the query, without those that are impossible or covered by another. They may overlap. */
export function normalForm(query: Query): Clause[] {
  const possible = expand(query, false).filter(({ include, exclude }) => !include.some((atom) => has(exclude, atom)));
  return possible.filter(
    (clause, i) => !possible.some((other, k) => k !== i && covers(other, clause) && (k < i || !covers(clause, other))),
  );
}

/** The same text for two queries that differ only in spelling out: case, quotes, spaces, order. */
export function signatureOf(query: Query): string {
  if ('value' in query) return JSON.stringify(keyOf(query).replace(/\s+/g, ' '));
  if (query.kind === 'not') return `not(${signatureOf(query.operand)})`;
  const flat = (part: Query): Query[] =>
    part.kind === query.kind && 'operands' in part ? part.operands.flatMap(flat) : [part];
  return `${query.kind}(${flat(query).map(signatureOf).sort().join()})`;
}
