import { entryOf } from '../system/maps.js';
import { Connection } from './connection.js';

/** Marks a SQLite file as ours: "trel" in ASCII. */
export const APPLICATION_ID = 0x7472656c;

// docs/archive.md explains each table. Times are milliseconds since 1970, UTC.
const FORMAT_1 = `
  CREATE TABLE rounds (
    id INTEGER PRIMARY KEY, label TEXT NOT NULL UNIQUE, date INTEGER NOT NULL, origin TEXT NOT NULL,
    closed_at INTEGER, retried_at INTEGER, topic TEXT NOT NULL, version TEXT NOT NULL
  );
  CREATE TABLE urls (id INTEGER PRIMARY KEY, url TEXT NOT NULL UNIQUE);
  CREATE TABLE sources (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);

  CREATE TABLE searches (
    round INTEGER NOT NULL, source INTEGER NOT NULL, profile TEXT NOT NULL, finished INTEGER NOT NULL,
    problem TEXT, requests INTEGER NOT NULL, cost REAL, currency TEXT, noise_floor REAL,
    PRIMARY KEY (round, source)
  );
  CREATE TABLE chunks (
    id INTEGER PRIMARY KEY, round INTEGER NOT NULL, source INTEGER NOT NULL, purpose TEXT NOT NULL,
    query TEXT NOT NULL, at INTEGER NOT NULL, claimed_total INTEGER, finished INTEGER NOT NULL DEFAULT 0,
    requests INTEGER NOT NULL DEFAULT 0, note TEXT, plan TEXT
  );
  CREATE INDEX chunks_by_search ON chunks (round, source);
  CREATE TABLE retrievals (
    chunk INTEGER NOT NULL, rank INTEGER NOT NULL, url INTEGER NOT NULL,
    PRIMARY KEY (chunk, rank, url)
  ) WITHOUT ROWID;

  CREATE TABLE warc_files (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, length INTEGER NOT NULL);
  CREATE TABLE records (
    id INTEGER PRIMARY KEY, round INTEGER NOT NULL, url INTEGER NOT NULL, at INTEGER NOT NULL,
    status INTEGER NOT NULL, chunk INTEGER, file INTEGER NOT NULL, offset INTEGER NOT NULL,
    length INTEGER NOT NULL, digest TEXT NOT NULL, size INTEGER NOT NULL, original INTEGER
  );
  CREATE INDEX records_by_url ON records (url);

  CREATE TABLE texts (id INTEGER PRIMARY KEY, digest TEXT NOT NULL UNIQUE, text TEXT NOT NULL);
  CREATE TABLE documents (
    id INTEGER PRIMARY KEY, text INTEGER NOT NULL, type TEXT NOT NULL, reader TEXT NOT NULL, charset TEXT,
    title TEXT, shortfall TEXT, canonical TEXT, base TEXT, links TEXT
  );
  CREATE INDEX documents_by_text ON documents (text);

  CREATE TABLE attempts (
    id INTEGER PRIMARY KEY, round INTEGER NOT NULL, url INTEGER NOT NULL, at INTEGER NOT NULL,
    outcome TEXT NOT NULL, reason TEXT, detail TEXT, void INTEGER NOT NULL DEFAULT 0, final INTEGER,
    canonical INTEGER, hops TEXT, record INTEGER, declared_type TEXT, whole INTEGER NOT NULL, etag TEXT,
    last_modified TEXT, document INTEGER
  );
  CREATE INDEX attempts_by_url ON attempts (url);
  CREATE INDEX attempts_without_robots ON attempts (at) WHERE reason = 'robots-unavailable';

  CREATE TABLE observations (
    url INTEGER NOT NULL, round INTEGER NOT NULL, outcome TEXT NOT NULL, reason TEXT, type TEXT,
    sources TEXT NOT NULL DEFAULT '[]', settled TEXT, final INTEGER, canonical INTEGER, document INTEGER,
    text INTEGER, attempt INTEGER,
    PRIMARY KEY (url, round)
  ) WITHOUT ROWID;
  CREATE INDEX observations_aliased ON observations (url) WHERE final IS NOT NULL OR canonical IS NOT NULL;

  CREATE TABLE imported_files (digest TEXT PRIMARY KEY, name TEXT NOT NULL, round INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE imported_names (name TEXT PRIMARY KEY, record INTEGER NOT NULL) WITHOUT ROWID;

  CREATE TABLE rejudgings (id INTEGER PRIMARY KEY, at INTEGER NOT NULL, version TEXT NOT NULL);
  CREATE TABLE revisions (
    url INTEGER NOT NULL, round INTEGER NOT NULL, rejudging INTEGER NOT NULL, was INTEGER NOT NULL, became INTEGER NOT NULL,
    PRIMARY KEY (url, round, rejudging)
  ) WITHOUT ROWID;

  CREATE TABLE queue (
    url INTEGER PRIMARY KEY, host TEXT NOT NULL, pass INTEGER NOT NULL, due INTEGER NOT NULL, doubted INTEGER
  );
  CREATE INDEX queue_waiting ON queue (pass, host, due) WHERE doubted IS NULL;
  CREATE INDEX queue_doubted ON queue (doubted) WHERE doubted IS NOT NULL;
`;

// It holds only CREATE and ADD COLUMN, so that `presentAsCurrent` can do the same for a reader without writing.
const FORMAT_2 = `
  CREATE TABLE changes (id INTEGER PRIMARY KEY CHECK (id = 1), count INTEGER NOT NULL);

  ALTER TABLE rounds ADD COLUMN past TEXT;
  ALTER TABLE observations ADD COLUMN survivor INTEGER;
  CREATE TABLE captures (
    record INTEGER PRIMARY KEY, url INTEGER NOT NULL, web_archive TEXT NOT NULL, address TEXT NOT NULL, digest TEXT
  );
  CREATE INDEX captures_by_url ON captures (url);
  CREATE INDEX captures_by_address ON captures (address);
  CREATE INDEX captures_by_digest ON captures (digest);
  CREATE TABLE copies (
    url INTEGER PRIMARY KEY, lost_at INTEGER NOT NULL, checked_at INTEGER NOT NULL, at INTEGER, address TEXT
  );
  CREATE TABLE index_queries (
    id INTEGER PRIMARY KEY, web_archive TEXT NOT NULL, key TEXT NOT NULL, scope TEXT NOT NULL, starts INTEGER NOT NULL,
    ends INTEGER NOT NULL, at INTEGER NOT NULL, cursor TEXT, refusal TEXT
  );
  CREATE INDEX index_queries_by_key ON index_queries (key);
  CREATE TABLE index_rows (
    web_archive TEXT NOT NULL, key TEXT NOT NULL, timestamp TEXT NOT NULL, url TEXT NOT NULL, at INTEGER NOT NULL,
    status INTEGER, digest TEXT, length INTEGER,
    PRIMARY KEY (web_archive, key, timestamp, url)
  ) WITHOUT ROWID;
  CREATE TABLE pauses (web_archive TEXT PRIMARY KEY, ends INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE saves (url INTEGER PRIMARY KEY, at INTEGER NOT NULL);

  ALTER TABLE searches ADD COLUMN exhaustive INTEGER;

  CREATE TABLE guesses (
    id INTEGER PRIMARY KEY, round INTEGER NOT NULL, url INTEGER NOT NULL, target INTEGER, how TEXT NOT NULL,
    kept INTEGER NOT NULL
  );
  ALTER TABLE searches ADD COLUMN measured TEXT;

  CREATE TABLE answers (
    chunk INTEGER PRIMARY KEY, outcome TEXT NOT NULL, model TEXT, text TEXT NOT NULL, queries TEXT NOT NULL,
    cited INTEGER NOT NULL, tokens INTEGER
  );
  CREATE TABLE abstracts (
    round INTEGER NOT NULL, url INTEGER NOT NULL, document INTEGER NOT NULL, instead INTEGER NOT NULL,
    PRIMARY KEY (round, url)
  ) WITHOUT ROWID;

  CREATE INDEX records_with_body ON records (url) WHERE original IS NULL;
  CREATE INDEX records_by_round ON records (round, url);
  CREATE INDEX observations_by_round ON observations (round);

  CREATE TABLE discards (round INTEGER PRIMARY KEY, at INTEGER NOT NULL, label TEXT NOT NULL);
  -- This takes its columns from observations, so it comes after every change to them.
  CREATE TABLE discarded_observations AS SELECT * FROM observations WHERE FALSE;
`;

/** Step n turns format n into format n + 1. A released step never changes: add another. */
const MIGRATIONS: readonly string[] = [FORMAT_1, FORMAT_2];

export const FORMAT_VERSION = MIGRATIONS.length;

export const formatOf = (db: Connection): number => db.value<number>('PRAGMA user_version') ?? 0;

/** Brings a database to the current format. It is one transaction, so a kill leaves the old format whole. */
export function migrate(db: Connection): void {
  const steps = MIGRATIONS.slice(formatOf(db));
  if (steps.length === 0) return;
  db.exec(`BEGIN IMMEDIATE;
           ${steps.join(';')};
           PRAGMA application_id = ${APPLICATION_ID};
           PRAGMA user_version = ${FORMAT_VERSION};
           COMMIT`);
}

/** A database in memory, with every table and no row. */
export function emptyDatabase(format = FORMAT_VERSION): Connection {
  const db = new Connection(':memory:');
  db.exec(MIGRATIONS.slice(0, format).join(';'));
  return db;
}

const PARTS = `
  SELECT m.name || coalesce('.' || c.name, '') FROM main.sqlite_schema m LEFT JOIN pragma_table_info(m.name, 'main') c`;
const partsByFormat = new Map<number, readonly string[]>();

function partsOfFormat(format: number): string[] {
  const db = emptyDatabase(format);
  const parts = [...db.eachValue<string>(PARTS)];
  db.close();
  return parts;
}

/** A column or an index that the database's format has, and it lacks. One damaged byte in a name can do that. */
export function missingPartOf(db: Connection): string | undefined {
  const format = formatOf(db);
  const present = new Set(db.eachValue<string>(PARTS));
  return entryOf(partsByFormat, format, () => partsOfFormat(format)).find((part) => !present.has(part));
}

interface Column {
  readonly name: string;
  /** As SQL. */
  readonly defaultValue: string | null;
}

const columnsOf = (db: Connection, table: string): Column[] =>
  db.rows(`SELECT name, dflt_value AS defaultValue FROM pragma_table_info(?, 'main')`, table);

/** For each table that an older format lacks, wholly or in part, a query that gives it with all its current columns. */
export function queriesForOlderTables(db: Connection): Map<string, string> {
  const queries = new Map<string, string>();
  if (formatOf(db) === FORMAT_VERSION) return queries;
  const current = emptyDatabase();
  for (const table of current.eachValue<string>(`SELECT name FROM sqlite_schema WHERE type = 'table'`)) {
    const stored = new Set(columnsOf(db, table).map(({ name }) => name));
    const wanted = columnsOf(current, table);
    if (stored.size === wanted.length) continue;
    const values = wanted.map(({ name, defaultValue }) =>
      stored.has(name) ? `"${name}"` : `${defaultValue ?? 'NULL'} AS "${name}"`,
    );
    queries.set(table, `SELECT ${values.join(', ')} ${stored.size > 0 ? `FROM main.${table}` : 'WHERE FALSE'}`);
  }
  current.close();
  return queries;
}

/**
 * Makes a connection see an older archive as if it had been migrated: a new table is empty, and a new column has its
 * default. SQLite looks up a temporary view before a table of the same name, so no other query needs to know.
 */
export function presentAsCurrent(db: Connection): void {
  for (const [table, query] of queriesForOlderTables(db)) db.exec(`CREATE TEMP VIEW ${table} AS ${query}`);
}
