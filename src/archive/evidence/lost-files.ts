import { join } from 'node:path';
import { counted } from '../../system/printable.js';
import type { Connection } from '../connection.js';
import { sizeOf } from '../database.js';

/** A WARC file that is missing, or is shorter than it was. */
export interface LostFile {
  readonly id: number;
  readonly name: string;
  /** How many of its bytes are left. */
  readonly size: number;
}

export function lostFilesIn(folder: string, db: Connection): LostFile[] {
  return db
    .rows<{ id: number; name: string; length: number }>('SELECT id, name, length FROM warc_files')
    .flatMap(({ id, name, length }) => {
      const size = sizeOf(join(folder, name));
      return size < length ? { id, name, size } : [];
    });
}

export function lostFilesWarning([first, ...others]: readonly LostFile[]): string | undefined {
  if (!first) return undefined;
  const more =
    others.length > 0 ? `, and so ${others.length > 1 ? 'are' : 'is'} ${counted(others.length, 'other')}` : '';
  return (
    `The evidence file warc/${first.name} is missing or cut short${more}. Restore it from a backup if you can.\n` +
    'Outcomes and texts are safe, and new rounds store those pages afresh.'
  );
}
