import { digestOf } from '../../system/digest.js';
import { ABSTRACT_READER, type Extraction } from '../../model/document.js';
import type { DocumentFact } from '../../model/facts.js';
import { identify } from '../../model/url.js';
import { parseStored, withoutNulls, type Connection } from '../connection.js';

interface Targets {
  readonly base: string | null;
  readonly links: string | null;
}

const baseOf = (base: string | null | undefined, finalUrl: string): string =>
  (base && identify(base, finalUrl)) || finalUrl;

/** The URL that a document names as its canonical one, if that is not where it was found. */
export function canonicalOf({ canonical, base }: Extraction, finalUrl: string): string | undefined {
  const named = canonical ? identify(canonical, baseOf(base, finalUrl)) : undefined;
  return named === finalUrl ? undefined : named;
}

const COLUMNS = '(text, type, reader, charset, title, shortfall, canonical, base, links)';
const VALUES = '(?, ?, ?, ?, ?, ?, ?, ?, ?)';
const FIND = `SELECT id FROM documents WHERE ${COLUMNS} IS ${VALUES}`;
const INSERT = `INSERT INTO documents ${COLUMNS} VALUES ${VALUES}`;

export type DocumentQueries = Pick<DocumentStore, 'document' | 'text' | 'links'>;

/** What was read from bodies. Each text is stored once, however many URLs and rounds give it. */
export class DocumentStore {
  constructor(private readonly db: Connection) {}

  /** Returns the document's id. */
  add({ text, type, reader, charset, title, shortfall, canonical, base, links }: Extraction): number {
    // Encoded once, for both the digest and the row.
    const bytes = Buffer.from(text);
    const digest = digestOf(bytes);
    const knownText = this.db.value<number>('SELECT id FROM texts WHERE digest = ?', digest);
    const textId =
      knownText ?? this.db.insert('INSERT INTO texts (digest, text) VALUES (?, CAST(? AS TEXT))', digest, bytes);
    const row = [textId, type, reader, charset, title, shortfall, canonical, base, links && JSON.stringify(links)];
    return (knownText && this.db.value<number>(FIND, row)) ?? this.db.insert(INSERT, row);
  }

  document(id: number): DocumentFact {
    const sql = 'SELECT type, reader, charset, title, shortfall, text FROM documents WHERE id = ?';
    return withoutNulls(this.db.row(sql, id));
  }

  text(id: number): string {
    return this.db.value('SELECT text FROM texts WHERE id = ?', id) as string;
  }

  links(id: number, finalUrl: string): string[] {
    const { base, links } = this.db.row('SELECT base, links FROM documents WHERE id = ?', id) as Targets;
    const against = baseOf(base, finalUrl);
    const written = new Set(parseStored(links ?? '[]') as string[]);
    return [...new Set([...written].flatMap((link) => identify(link, against) ?? []))];
  }

  /** The ids of the documents that are abstracts. */
  abstracts(): Iterable<number> {
    return this.db.eachValue('SELECT id FROM documents WHERE reader = ?', ABSTRACT_READER);
  }

  /** The ids of the documents whose reading stopped short. */
  partlyRead(): Iterable<number> {
    return this.db.eachValue(`SELECT id FROM documents WHERE shortfall IN ('damaged', 'reader-limit')`);
  }
}
