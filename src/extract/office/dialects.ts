import { GAP } from '../html/text-builder.js';
import type { Dialect, Rule } from './markup-text.js';

const dialect = (rules: Readonly<Record<string, Rule>>): Dialect =>
  new Map(Object.entries(rules).flatMap(([names, rule]) => names.split(' ').map((name) => [name, rule] as const)));

/** Word, Excel and PowerPoint since 2007, with their drawings and charts. */
export const OPEN_XML = dialect({
  t: { content: 'text' },
  'v text': { content: 'text', gap: GAP.line },
  'p br cr si is': { gap: GAP.line },
  'tab ptab sym': { gap: GAP.space },
  'vertAlign footnoteReference endnoteReference oMath': { gap: GAP.maybe },
  rPr: { gap: (attribute) => (Number(attribute('baseline')) ? GAP.maybe : GAP.none) },
  noBreakHyphen: { character: '-' },
  txbxContent: { content: 'aside', gap: GAP.line },
  rt: { content: 'aside' },
  // Fallback repeats its sibling for older programs; rPh is a spelling that Excel does not show.
  'del moveFrom Fallback rPh': { content: 'hidden' },
  'docPr cNvPr': { label: 'descr' },
  textpath: { label: 'string' },
});

export const OPEN_DOCUMENT = dialect({
  'p h title desc math footer-decl header-decl': { content: 'text', gap: GAP.line },
  'line-break': { gap: GAP.line },
  's tab': { gap: GAP.space },
  'note-body footnote-body endnote-body annotation frame custom-shape': { content: 'aside', gap: GAP.line },
  'ruby-text': { content: 'aside' },
  'note-citation footnote-citation endnote-citation tracked-changes binary-data creator creator-initials meta': {
    content: 'hidden',
  },
  span: { gap: GAP.tag },
});

/** Only a spreadsheet shows the names of its tables. */
export const OPEN_SPREADSHEET: Dialect = new Map([...OPEN_DOCUMENT, ['table', { label: 'table:name' }]]);
