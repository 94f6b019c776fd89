/** The smallest part of a query. A term is a word or a phrase, as typed, without its quotes. */
export interface Atom {
  readonly kind: 'term' | 'site' | 'filetype';
  readonly value: string;
}

export type Query =
  | Atom
  | { readonly kind: 'not'; readonly operand: Query }
  | { readonly kind: 'and' | 'or'; readonly operands: readonly Query[] };

function atomsOf(query: Query): Atom[] {
  if ('value' in query) return [query];
  return query.kind === 'not' ? atomsOf(query.operand) : query.operands.flatMap(atomsOf);
}

/** The query's words and phrases, each once, whether required or excluded. */
export const termsOf = (query: Query): string[] => [
  ...new Set(atomsOf(query).flatMap((atom) => (atom.kind === 'term' ? [atom.value] : []))),
];
