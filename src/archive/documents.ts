import { digestOf } from '../system/digest.js';
import type { Extraction } from '../model/document.js';
import type { DocumentFact } from '../model/facts.js';
import { identify } from '../model/url.js';
import { withoutNulls, type Database } from './database.js';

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

/** What was read from bodies. Each text is stored once, however many URLs and rounds give it. */
export class Documents {
  private readonly selectTextId;
  private readonly insertText;
  private readonly selectId;
  private readonly insert;
  private readonly selectText;
  private readonly select;
  private readonly selectTargets;

  constructor(db: Database) {
    this.selectTextId = db.prepare<[string], number>('SELECT id FROM texts WHERE digest = ?').pluck();
    this.insertText = db.prepare('INSERT INTO texts (digest, text) VALUES (?, CAST(? AS TEXT))');
    const columns = '(text, type, reader, charset, title, shortfall, canonical, base, links)';
    const values = '(?, ?, ?, ?, ?, ?, ?, ?, ?)';
    this.selectId = db.prepare<unknown[], number>(`SELECT id FROM documents WHERE ${columns} IS ${values}`).pluck();
    this.insert = db.prepare(`INSERT INTO documents ${columns} VALUES ${values}`);
    this.selectText = db.prepare<[number], string>('SELECT text FROM texts WHERE id = ?').pluck();
    this.select = db.prepare('SELECT type, reader, charset, title, shortfall, text FROM documents WHERE id = ?');
    this.selectTargets = db.prepare<[number], Targets>('SELECT base, links FROM documents WHERE id = ?');
  }

  /** Returns the document's id. */
  add({ text, type, reader, charset, title, shortfall, canonical, base, links }: Extraction): number {
    // Encoded once, for both the digest and the row.
    const bytes = Buffer.from(text);
    const digest = digestOf(bytes);
    const known = this.selectTextId.get(digest);
    const textId = known ?? this.insertText.run(digest, bytes).lastInsertRowid;
    const row = [textId, type, reader, charset, title, shortfall, canonical, base, links && JSON.stringify(links)];
    return (known && this.selectId.get(row)) ?? Number(this.insert.run(row).lastInsertRowid);
  }

  document(id: number): DocumentFact {
    return withoutNulls(this.select.get(id));
  }

  text(id: number): string {
    return this.selectText.get(id) as string;
  }

  links(id: number, finalUrl: string): string[] {
    const { base, links } = this.selectTargets.get(id) as Targets;
    const against = baseOf(base, finalUrl);
    const written = new Set(JSON.parse(links ?? '[]') as string[]);
    return [...new Set([...written].flatMap((link) => identify(link, against) ?? []))];
  }
}
