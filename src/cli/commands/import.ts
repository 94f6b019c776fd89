import type { Command } from 'commander';
import { importFiles } from '../../rounds/import/import.js';
import type { ImportOptions } from '../../rounds/import/imported.js';
import { isoDay } from '../../system/clock.js';
import { counted } from '../../system/printable.js';
import { say, warn } from '../output.js';
import { everyFewSeconds } from '../pulse.js';
import { workspaceOf } from '../workspace.js';

type ImportFlags = Pick<ImportOptions, 'label' | 'dates' | 'salvage'>;

const LISTED = 30;

export async function importCommand(
  name: string,
  files: readonly string[],
  flags: ImportFlags,
  command: Command,
): Promise<void> {
  const { rounds, notices } = await importFiles(workspaceOf(command), name, files, {
    ...flags,
    onProgress: everyFewSeconds(),
  });
  for (const notice of notices) warn(notice);
  const changed = rounds.filter(({ added }) => added > 0);
  if (changed.length === 0) return say(`Nothing was added: "${name}" already holds all of it.`);

  const total = changed.reduce((sum, { added }) => sum + added, 0);
  say(`Imported ${counted(total, 'observation')} in ${counted(changed.length, 'round')}.`);
  const width = Math.max(...changed.map(({ label }) => label.length));
  for (const { label, date, added } of changed.slice(0, LISTED)) {
    say(`  ${label.padEnd(width)}  ${isoDay(date)}  ${counted(added, 'URL')}`);
  }
  if (changed.length > LISTED) say(`  and ${counted(changed.length - LISTED, 'more round')}`);
  const grown = changed.filter(({ isNew }) => !isNew).map(({ label }) => `"${label}"`);
  if (grown.length > 0)
    warn(`Rows were added to what was already stored for ${grown.join(', ')}, so its figures change.`);
}
