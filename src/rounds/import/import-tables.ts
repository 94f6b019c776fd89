import { withArchiveWriter } from '../../archive/writer.js';
import { listRounds } from '../../archive/reader.js';
import { InputError } from '../../system/errors.js';
import { isOpen } from '../../model/facts.js';
import { addressOf } from '../../sheets/address.js';
import { faultAt, quoted } from '../../sheets/grid.js';
import { requireSameQuery, type Topic } from '../../workspace/topic.js';
import { archiveFolder, type Workspace } from '../../workspace/workspace.js';
import type { ImportOptions, ImportResult } from './imported.js';
import type { SavedRow } from './observation-row.js';
import { observationTables, type ObservationTable } from './observation-tables.js';
import { RowWriter, type Contradiction } from './row-writer.js';
import { requireNotInFuture } from '../order.js';
import { SourceNames } from './source-names.js';
import { doubtsOn, survey } from './survey.js';
import { targetsFor, type TargetRound } from './table-rounds.js';

const PROGRESS_EVERY = 100_000;

/** No row's number is kept, so the one that is contradicted is looked for again. */
function firstRowOn(tables: readonly ObservationTable[], label: string, url: string): SavedRow | undefined {
  for (const table of tables) {
    for (const row of table.rows()) if (table.labelOf(row) === label && addressOf(row.cells.url) === url) return row;
  }
  return undefined;
}

function refusal(
  tables: readonly ObservationTable[],
  row: SavedRow,
  target: TargetRound,
  found: Contradiction,
): InputError {
  const { url, column, given, known } = found;
  const claim = `it gives ${url} the ${column} ${quoted(given)} in the round "${target.label}"`;
  const first = firstRowOn(tables, target.label, url) ?? row;
  if (target.isSealed || (first.sheet === row.sheet && first.row === row.row)) {
    const advice = 'What is stored never changes. Give the row another round, or correct a verdict with a judgement.';
    return faultAt(row, `${claim}, but the archive has ${quoted(known)}.`, advice);
  }
  const other = `row ${first.row}${first.sheet === row.sheet ? '' : ` of ${first.sheet}`}`;
  return faultAt(row, `${claim}, but ${other} gives ${quoted(known)}.`, 'Correct or remove one of the two rows.');
}

/** The tables, which now report their progress and obey the signal as they are read. */
function watched(
  tables: readonly ObservationTable[],
  step: 'checking-rows' | 'storing-rows',
  options: ImportOptions,
): ObservationTable[] {
  let count = 0;
  return tables.map((table) => ({
    ...table,
    *rows(): Generator<SavedRow> {
      for (const row of table.rows()) {
        yield row;
        count += 1;
        if (count % PROGRESS_EVERY > 0) continue;
        options.signal?.throwIfAborted();
        options.onProgress?.({ step, count });
      }
    },
  }));
}

/** Stores the rounds in tables of observations: all of them or, after any fault, nothing. */
export async function importTables(
  workspace: Workspace,
  topic: Topic,
  files: readonly string[],
  options: ImportOptions,
): Promise<ImportResult> {
  const dir = archiveFolder(workspace, topic.name);
  const before = listRounds(dir).filter((round) => !isOpen(round));
  requireSameQuery(topic, before);

  const notices: string[] = [];
  const tables = files.flatMap((file) => observationTables(file, options.label, (text) => notices.push(text)));
  const sources = new SourceNames(
    topic,
    before.flatMap(({ searches }) => searches.map(({ source }) => source)),
  );
  const dates = new Map(before.map(({ label, date }) => [label, date]));
  const rounds = survey(watched(tables, 'checking-rows', options), sources, dates, options.dates);
  if (rounds.length === 0) throw new InputError(`There is no row under the header of ${files.join(', ')}.`);
  for (const round of rounds) requireNotInFuture(round, workspace.clock.now());
  notices.push(...doubtsOn(rounds));

  return withArchiveWriter(dir, workspace.clock, (archive) =>
    archive.commit(() => {
      const targets = targetsFor(workspace, topic, archive, rounds);
      const writer = new RowWriter(archive, sources);
      for (const table of watched(tables, 'storing-rows', options)) {
        for (const row of table.rows()) {
          const target = targets.get(table.labelOf(row));
          if (!target) throw faultAt(row, 'the file changed while it was being read.', 'Import it again.');
          const contradiction = writer.write(target, row);
          if (contradiction) throw refusal(tables, row, target, contradiction);
        }
      }
      for (const { round } of targets.values()) if (round.isOpen) round.close();
      const imported = [...targets.values()].map(({ label, date, isNew, added }) => ({ label, date, isNew, added }));
      return { rounds: imported, notices };
    }),
  );
}
