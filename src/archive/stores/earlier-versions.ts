import { EARLIER_TEXT_LENGTH, type EarlierVersion } from '../../model/visit.js';
import type { Connection } from '../connection.js';

interface Row {
  readonly finalUrl: string;
  readonly title: string | null;
  readonly text: number;
}

/** A round, with its date if the stored one is not final yet. */
interface RoundPlace {
  readonly id: number;
  readonly date?: number;
}

const READ_BEFORE = `
  SELECT u.url AS finalUrl, d.title, d.text
  FROM observations o JOIN rounds r ON r.id = o.round JOIN documents d ON d.id = o.document
    JOIN urls u ON u.id = coalesce(o.final, o.url)
  WHERE o.url = :url AND o.outcome IN ('match', 'no-match')
    AND (r.date, r.id) < (coalesce(:date, (SELECT date FROM rounds WHERE id = :id)), :id)
  ORDER BY r.date DESC, r.id DESC LIMIT 1`;

const READ_BY = `
  SELECT u.url AS finalUrl, d.title, d.text
  FROM attempts a JOIN documents d ON d.id = a.document JOIN urls u ON u.id = coalesce(a.final, a.url) WHERE a.id = ?`;

const TEXT = `SELECT substr(text, 1, ${EARLIER_TEXT_LENGTH}) FROM texts WHERE id = ?`;

/** What stood at each URL before a round. A visit compares a suspect reply with it. */
export class EarlierVersions {
  constructor(private readonly db: Connection) {}

  /** The last version that was read before `round`. It looks through all the URL's rounds. */
  before({ id, date }: RoundPlace, url: number): EarlierVersion | undefined {
    return this.versionIn(this.db.row(READ_BEFORE, { url, id, date }));
  }

  /** The version that this attempt read. */
  readBy(attempt: number): EarlierVersion | undefined {
    return this.versionIn(this.db.row(READ_BY, attempt));
  }

  private versionIn(row: Row | undefined): EarlierVersion | undefined {
    const { db } = this;
    return (
      row && {
        finalUrl: row.finalUrl,
        title: row.title ?? undefined,
        get text(): string {
          return db.value<string>(TEXT, row.text) ?? '';
        },
      }
    );
  }
}
