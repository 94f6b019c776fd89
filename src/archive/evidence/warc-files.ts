import * as fs from 'node:fs';
import { join } from 'node:path';
import type { Clock } from '../../system/clock.js';
import { syncFolder } from '../../system/atomic-file.js';
import { VERSION } from '../../system/version.js';
import type { Connection } from '../connection.js';
import { sizeOf } from '../database.js';
import { newRecordId, packRecord } from '../../http/warc/record.js';

/** The size at which the WARC standard suggests starting another file. */
const MAX_FILE_BYTES = 1e9;
/** A file has this suffix until its first commit. It is no `Draft`, since it goes on growing under its final name. */
const DRAFT = '.part';

interface OpenFile {
  readonly id: number;
  readonly path: string;
  readonly descriptor: number;
  length: number;
  synced: number;
}

/** Appends to an archive's WARC files. The database holds each file's committed length, and no more is trusted. */
export class WarcFiles {
  private files: OpenFile[] = [];

  constructor(
    private readonly folder: string,
    private readonly db: Connection,
    private readonly clock: Clock,
  ) {}

  append(bytes: Buffer): { file: number; offset: number } {
    const last = this.files.at(-1);
    const file = last && last.length < MAX_FILE_BYTES ? last : this.startFile();
    const offset = file.length;
    this.write(file, bytes);
    return { file: file.id, offset };
  }

  /** Where a file is now, which differs until its first commit. */
  pathOf(name: string): string {
    const path = join(this.folder, name);
    return this.files.some((file) => file.path === path && file.synced === 0) ? path + DRAFT : path;
  }

  /** Makes all that was appended durable, and notes it in the transaction that is about to commit. */
  sync(): void {
    for (const file of this.files.filter(({ length, synced }) => length > synced)) {
      fs.fdatasyncSync(file.descriptor);
      if (file.synced === 0) {
        fs.renameSync(file.path + DRAFT, file.path);
        syncFolder(this.folder);
      }
      this.db.run('UPDATE warc_files SET length = ? WHERE id = ?', file.length, file.id);
      file.synced = file.length;
    }
    // Only the last file is still appended to.
    for (const { descriptor } of this.files.splice(0, this.files.length - 1)) fs.closeSync(descriptor);
  }

  /** Drops whatever was written and never committed, by this process or by one that was killed. */
  dropUncommitted(): void {
    for (const { descriptor } of this.files.splice(0)) fs.closeSync(descriptor);
    if (!fs.existsSync(this.folder)) return;
    for (const name of fs.readdirSync(this.folder)) if (name.endsWith(DRAFT)) fs.rmSync(join(this.folder, name));
    const committed = this.db.rows<{ name: string; length: number }>('SELECT name, length FROM warc_files');
    for (const { name, length } of committed) {
      const path = join(this.folder, name);
      if (sizeOf(path) > length) fs.truncateSync(path, length);
    }
  }

  private write(file: OpenFile, bytes: Buffer): void {
    fs.writeFileSync(file.descriptor, bytes);
    file.length += bytes.length;
  }

  private startFile(): OpenFile {
    const date = new Date(this.clock.now()).toISOString();
    const id = this.db.value('SELECT coalesce(max(id), 0) + 1 FROM warc_files') as number;
    const name = `${date.replace(/\D/g, '')}-${String(id).padStart(5, '0')}.warc.gz`;
    this.db.run('INSERT INTO warc_files (id, name, length) VALUES (?, ?, 0)', id, name);
    fs.mkdirSync(this.folder, { recursive: true });
    const path = join(this.folder, name);
    const file = { id, path, descriptor: fs.openSync(path + DRAFT, 'wx'), length: 0, synced: 0 };
    this.files.push(file);
    const fields = {
      'WARC-Type': 'warcinfo',
      'WARC-Record-ID': newRecordId(),
      'WARC-Date': date,
      'WARC-Filename': name,
      'Content-Type': 'application/warc-fields',
    };
    const info = `software: topictrail/${VERSION}\r\nformat: WARC File Format 1.1\r\n`;
    this.write(file, packRecord(fields, [Buffer.from(info)]));
    return file;
  }
}
