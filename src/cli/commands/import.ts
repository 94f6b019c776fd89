import { Option } from '@commander-js/extra-typings';
import type { ImportProgress, ImportResult } from '../../rounds/import/imported.js';
import { DATE_ORDERS } from '../../sheets/date-order.js';
import { isoDay } from '../../system/clock.js';
import { counted } from '../../system/printable.js';
import { sumOf } from '../../system/sum.js';
import { examples, workspaceOf, type Program } from '../command.js';
import { everyFewSeconds, say, warn } from '../output.js';

const ROUNDS_SHOWN = 30;

function describe(progress: ImportProgress): string {
  switch (progress.step) {
    case 'checking-rows':
      return `Checked ${counted(progress.count, 'row')}`;
    case 'storing-rows':
      return `Stored ${counted(progress.count, 'row')}`;
    case 'reading-captures':
      return `Read ${counted(progress.count, 'capture')} of ${progress.file}`;
    case 'judging-urls':
      return `Judged ${counted(progress.count, 'URL')}`;
  }
}

function showImported(name: string, { rounds, notices }: ImportResult): void {
  for (const notice of notices) warn(notice);
  const changed = rounds.filter(({ added }) => added > 0);
  if (changed.length === 0) return say(`Nothing was added: "${name}" already holds all of it.`);

  const total = sumOf(changed, ({ added }) => added);
  say(`Imported ${counted(total, 'observation')} in ${counted(changed.length, 'round')}.`);
  const width = Math.max(...changed.map(({ label }) => label.length));
  for (const { label, date, added } of changed.slice(0, ROUNDS_SHOWN)) {
    say(`  ${label.padEnd(width)}  ${isoDay(date)}  ${counted(added, 'URL')}`);
  }
  if (changed.length > ROUNDS_SHOWN) say(`  and ${counted(changed.length - ROUNDS_SHOWN, 'more round')}`);
  const grown = changed.filter(({ isNew }) => !isNew).map(({ label }) => `"${label}"`);
  if (grown.length > 0)
    warn(`Rows were added to what was already stored for ${grown.join(', ')}, so its figures change.`);
}

export function addImport(program: Program): void {
  program
    .command('import')
    .description('add earlier rounds from tables of observations, or a round from WARC or WACZ files')
    .argument('<name>', 'the topic')
    .argument('<files...>', 'CSV, TSV, XLSX or JSON Lines with the columns round, url and outcome; or WARC or WACZ')
    .option('--label <label>', 'the label of the round, where the files do not name it')
    .addOption(new Option('--dates <order>', 'how to read a date such as 03/04/2025').choices(DATE_ORDERS))
    .option('--salvage', 'take what comes before the damage in a WARC file that is cut short')
    .addHelpText(
      'after',
      examples('import bees history.xlsx', 'import bees crawl-1.warc.gz crawl-2.warc.gz --label 2019'),
    )
    .action(async (name, files, flags) => {
      const { importFiles } = await import('../../rounds/import/import.js');
      const workspace = await workspaceOf(program);
      const sayNowAndThen = everyFewSeconds();
      const onProgress = (progress: ImportProgress): void => sayNowAndThen(describe(progress));
      showImported(name, await importFiles(workspace, name, files, { ...flags, onProgress }));
    });
}
