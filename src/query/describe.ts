import type { Atom, Query } from './query.js';

function describeAtom({ kind, value }: Atom, negated: boolean): string {
  if (kind === 'site') return `${negated ? 'are not' : 'are'} on ${value}`;
  if (kind === 'filetype') return `${negated ? 'are not' : 'are'} ${value} files`;
  return `${negated ? 'do not contain' : 'contain'} the ${/\s/.test(value) ? 'phrase' : 'word'} "${value}"`;
}

function describe(query: Query, negated: boolean, nested: boolean): string {
  if ('value' in query) return describeAtom(query, negated);
  if (query.kind === 'not') return describe(query.operand, !negated, nested);
  const parts = query.operands.map((operand) => describe(operand, negated, true));
  const joined = parts.join((query.kind === 'and') === negated ? ' or ' : ' and ');
  return nested ? `(${joined})` : joined;
}

/** The query read back in plain words. */
export const describeQuery = (query: Query | undefined): string =>
  query ? `documents that ${describe(query, false, false)}` : 'every readable document';
