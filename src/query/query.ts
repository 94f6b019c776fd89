// A topic's query. parse.ts reads one as it is typed (tokens.ts) into the tree below, and match.ts tests documents
// against it: fold.ts removes differences such as case and accents, and term.ts finds each word or phrase.
// normal-form.ts rewrites a query as the plain searches that engines understand, and describe.ts says it in words.
//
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
