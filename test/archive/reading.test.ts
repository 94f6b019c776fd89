import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, cpSync, readFileSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { Connection } from '../../src/archive/connection.js';
import { isBeingWritten } from '../../src/archive/lock.js';
import { ArchiveReader, listRounds, revisionOf } from '../../src/archive/reader.js';
import { FORMAT_VERSION, emptyDatabase, formatOf, presentAsCurrent } from '../../src/archive/schema.js';
import { ArchiveWriter } from '../../src/archive/writer.js';
import { systemClock } from '../../src/system/clock.js';
import { digestOf } from '../../src/system/digest.js';
import { writeRounds } from '../support/archive.js';
import { BIN, scratch } from '../support/cli.js';

const SAMPLE = 'test/release/format-1';
const DIGEST = readFileSync(join(SAMPLE, 'digest.txt'), 'utf8').trim();
const NOBODY = 65534;
const built = (file: string) => JSON.stringify(new URL(`../archive/${file}`, pathToFileURL(BIN)).href);

function formatOne() {
  const dir = scratch();
  cpSync(SAMPLE, dir, { recursive: true });
  return { dir, archive: join(dir, 'archive', 'bees') };
}

/** Every file with the digest of its content. */
const filesIn = (dir: string) =>
  readdirSync(dir, { recursive: true, encoding: 'utf8' })
    .filter((name) => statSync(join(dir, name)).isFile())
    .map((name) => [name, digestOf(readFileSync(join(dir, name)))]);

function withDatabase<T>(archive: string, use: (db: Connection) => T) {
  const db = new Connection(join(archive, 'record.sqlite'));
  const result = use(db);
  db.close();
  return result;
}

function digestIn(archive: string) {
  const reader = new ArchiveReader(archive);
  const digest = reader.digest(reader.rounds.length);
  reader.close();
  return digest;
}

/** Runs a writer that is killed when the code ends. */
function killAfter(archive: string, code: string) {
  const program = `
    const { Connection } = await import(${built('connection.js')});
    const { ArchiveWriter } = await import(${built('writer.js')});
    const open = () => ArchiveWriter.open(${JSON.stringify(archive)}, { now: Date.now });
    const die = () => process.kill(process.pid, 'SIGKILL');
    ${code}; die();`;
  const { signal, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', program], { encoding: 'utf8' });
  expect([signal, stderr]).toEqual(['SIGKILL', '']);
}

describe('an older format', () => {
  test('is read as it is, and only a writer migrates it', () => {
    const { archive } = formatOne();
    const before = filesIn(archive);
    expect(digestIn(archive)).toBe(DIGEST);
    expect(filesIn(archive)).toEqual(before);
    ArchiveWriter.open(archive, systemClock).close();
    expect(withDatabase(archive, formatOf)).toBe(FORMAT_VERSION);
    expect(digestIn(archive)).toBe(DIGEST);
  });

  test('shows a reader the same tables, columns and rows as its migration would', () => {
    const current = emptyDatabase();
    const tables = [...current.eachValue<string>(`SELECT name FROM sqlite_schema WHERE type = 'table'`)];
    const everything = (db: Connection) => tables.map((table) => db.rows(`SELECT * FROM ${table}`));
    const { archive } = formatOne();
    const presented = withDatabase(archive, (db) => {
      presentAsCurrent(db);
      return everything(db);
    });
    ArchiveWriter.open(archive, systemClock).close();
    expect(presented).toEqual(withDatabase(archive, everything));
  });

  test.skipIf(process.platform === 'win32')('survives a kill during its migration', () => {
    const { archive } = formatOne();
    killAfter(
      archive,
      `const { exec } = Connection.prototype;
       Connection.prototype.exec = function (sql) {
         if (!sql.endsWith('COMMIT')) return exec.call(this, sql);
         exec.call(this, sql.replace(/COMMIT$/, ''));
         die();
       };
       open()`,
    );
    expect(withDatabase(archive, formatOf)).toBe(1);
    ArchiveWriter.open(archive, systemClock).close();
    expect(digestIn(archive)).toBe(DIGEST);
  });
});

test('the revision changes with any closed round, and not while an open one is collected', () => {
  const dir = scratch();
  writeRounds(dir, [{ label: '2020', urls: { 'http://a.example/': {} } }]);
  const row = {
    outcome: 'match',
    reason: null,
    type: null,
    sources: [],
    settled: [],
    final: null,
    canonical: null,
  } as const;
  function addRow(label: string, url: string) {
    const archive = ArchiveWriter.open(dir, systemClock);
    const stored = archive.rounds().find((round) => round.label === label);
    const round = stored
      ? archive.continueRound(stored)
      : archive.startRound({ label, date: Date.UTC(2021), origin: 'collected', topic: {} });
    archive.commit(() => round.recordRow(archive.urls.add(url), row));
    expect(isBeingWritten(dir)).toBe(true);
    archive.close();
    return revisionOf(dir);
  }
  const atFirst = revisionOf(dir);
  const opened = addRow('2021', 'http://a.example/');
  expect(opened).not.toBe(atFirst);
  expect(addRow('2021', 'http://b.example/')).toBe(opened);
  expect(addRow('2020', 'http://b.example/')).not.toBe(opened);
  expect(isBeingWritten(dir)).toBe(false);
  expect(listRounds(dir).map(({ label }) => label)).toEqual(['2020', '2021']);
});

const hasMounts = spawnSync('unshare', ['-rm', 'true']).status === 0;
const isRoot = process.getuid?.() === 0;

/** Each runs a shell script in a workspace that cannot be written. Mounts are made in a namespace of their own. */
const PLACES: Record<string, { skip: boolean; run(dir: string, script: string): string }> = {
  "another user's folder": {
    skip: process.platform === 'win32',
    run(dir, script) {
      execFileSync('chmod', ['-R', 'a+rX,a-w', dir]);
      try {
        // Permissions do not hold for root.
        const user = isRoot ? { uid: NOBODY, gid: NOBODY } : {};
        return execFileSync('sh', ['-ec', script], { cwd: dir, encoding: 'utf8', stdio: 'pipe', ...user });
      } finally {
        execFileSync('chmod', ['-R', 'u+w', dir]);
      }
    },
  },
  'a read-only mount': {
    skip: !hasMounts,
    run: (dir, script) => mounted(`mount --bind -o ro ${dir} ${dir}; cd ${dir}; ${script}`),
  },
  'a full disk': {
    skip: !hasMounts,
    run(dir, script) {
      const disk = scratch();
      const fill = `mount -t tmpfs -o size=4m none ${disk}; cp -r ${dir}/. ${disk}; cd ${disk}; cat /dev/zero >fill || true`;
      return mounted(`${fill}; ${script}`);
    },
  },
};

const mounted = (script: string) =>
  execFileSync('unshare', ['-rm', 'sh', '-ec', script], { encoding: 'utf8', stdio: 'pipe' });

const CLOSE_OPEN_ROUND = `const archive = open(); archive.commit(() => archive.continueRound(archive.rounds().at(-1)).close())`;

/** Each leaves an archive in some state, and returns how many closed rounds it gained. */
const STATES: Record<string, (archive: string) => number> = {
  'at rest': () => 0,
  'with a round that is only in the log': (archive) => {
    killAfter(archive, CLOSE_OPEN_ROUND);
    return 1;
  },
  'with a log that was copied without its index': (archive) => {
    killAfter(archive, CLOSE_OPEN_ROUND);
    rmSync(join(archive, 'record.sqlite-shm'));
    return 1;
  },
};

describe.each(Object.entries(PLACES))('%s', (_place, place) => {
  test.skipIf(place.skip).each(Object.entries(STATES))('is read %s', (_state, prepare) => {
    const { dir, archive } = formatOne();
    const roundCount = listRounds(archive).length - 1 + prepare(archive);
    const before = filesIn(dir);
    const copy = scratch();
    chmodSync(copy, 0o777);
    const topictrail = `"${process.execPath}" "${BIN}"`;
    const output = place.run(
      dir,
      `${topictrail} backup --to ${copy} >/dev/null; ${topictrail} report bees --format json`,
    );
    expect(JSON.parse(output).rounds).toHaveLength(roundCount);
    expect(JSON.parse(output).digest).toBe(digestIn(join(copy, 'archive', 'bees')));
    expect(filesIn(dir)).toEqual(before);
  });
});

test.skipIf(process.platform === 'win32')('a reader that no writer can see notices when it was disturbed', () => {
  const { dir, archive } = formatOne();
  const database = join(archive, 'record.sqlite');
  // Only a user who may write the file can give it the present time, so the file is theirs and the folder is not.
  const program = `
    const { ArchiveReader } = await import(${built('reader.js')});
    const reader = new ArchiveReader(${JSON.stringify(archive)});
    (await import('node:child_process')).execFileSync('touch', [${JSON.stringify(database)}]);
    reader.close();`;
  chmodSync(dir, 0o755);
  chmodSync(database, 0o666);
  utimesSync(database, 0, 0);
  chmodSync(archive, 0o555);
  const user = isRoot ? { uid: NOBODY, gid: NOBODY } : {};
  const { stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', program], { encoding: 'utf8', ...user });
  chmodSync(archive, 0o755);
  expect(stderr).toContain('changed while it was being read');
});

test('a damaged name of a column is reported as damage, by a reader and by a writer', () => {
  const { archive } = formatOne();
  const file = join(archive, 'record.sqlite');
  const bytes = readFileSync(file);
  bytes.write('m', bytes.indexOf('noise_floor'));
  writeFileSync(file, bytes);
  expect(() => new ArchiveReader(archive)).toThrow('is damaged: it lacks searches.noise_floor');
  expect(() => ArchiveWriter.open(archive, systemClock)).toThrow('is damaged: it lacks searches.noise_floor');
});
