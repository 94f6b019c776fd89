import { ABSTRACT_READER, type Extraction } from '../../model/document.js';
import type { Abstract } from '../../model/search-log.js';
import type { Connection } from '../connection.js';
import type { DocumentStore } from './documents.js';
import type { StoredUrl } from './urls.js';

/** A URL that ended as `unknown` in a round, although a source gave its abstract. */
export interface UnreadWork extends StoredUrl {
  readonly finalUrl: string;
}

const SELECT = `
  SELECT t.text, d.title, a.instead FROM abstracts a JOIN documents d ON d.id = a.document JOIN texts t ON t.id = d.text
  WHERE a.round = ? AND a.url = ?`;

const UNREAD = `
  SELECT u.id, u.url, f.url AS finalUrl
  FROM abstracts a JOIN observations o ON o.url = a.url AND o.round = a.round
    JOIN urls u ON u.id = o.url JOIN urls f ON f.id = coalesce(o.final, o.url)
  WHERE a.round = ? AND o.outcome = 'unknown' AND o.document IS NOT a.document`;

/** An abstract is only a part of its work, so it can prove a match but never an absence. */
const asDocument = ({ text, title }: Pick<Abstract, 'text' | 'title'>): Extraction => ({
  type: 'text',
  reader: ABSTRACT_READER,
  text,
  title,
  shortfall: 'partly-read',
  shortfallDetail: "only the source's title and abstract were read",
});

/** The titles and abstracts that scholarly sources gave with their results. */
export class AbstractStore {
  constructor(
    private readonly db: Connection,
    private readonly documents: DocumentStore,
  ) {}

  add(round: number, url: number, abstract: Abstract): void {
    const sql = 'INSERT OR IGNORE INTO abstracts (round, url, document, instead) VALUES (?, ?, ?, ?)';
    this.db.run(sql, round, url, this.documents.add(asDocument(abstract)), Number(abstract.insteadOfDownload));
  }

  get(round: number, url: number): { document: Extraction; insteadOfDownload: boolean } | undefined {
    const row = this.db.row<{ text: string; title: string | null; instead: number }>(SELECT, round, url);
    if (!row) return undefined;
    return {
      document: asDocument({ text: row.text, title: row.title ?? undefined }),
      insteadOfDownload: row.instead === 1,
    };
  }

  unread(round: number): UnreadWork[] {
    return this.db.rows(UNREAD, round);
  }
}
