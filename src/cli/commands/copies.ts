import type { CopiesSummary } from '../../rounds/past/copies.js';
import type { SaveSummary } from '../../rounds/past/save.js';
import { counted } from '../../system/printable.js';
import { examples, workspaceOf, type Program } from '../command.js';
import { interruptibly } from '../exit.js';
import { say, warn } from '../output.js';
import { RESUME_ADVICE, pastProgressDisplay } from '../past.js';

function showCopies(name: string, { lost, found, failed }: CopiesSummary): void {
  if (lost === 0) return say(`"${name}" has no lost page.`);
  say(`Of ${counted(lost, 'lost page')}, ${found.toLocaleString('en')} can still be read in a web archive.`);
  if (failed > 0) warn(`A web archive failed for ${counted(failed, 'page')}. Run the same command later to try again.`);
  say(`"topictrail export ${name} copies" gives their addresses.`);
}

function showSaves({ saved, pending, refused, recent, withheld, left }: SaveSummary): void {
  const others: [number, string][] = [
    [pending, 'still being saved'],
    [refused, 'refused'],
    [recent, 'captured or sent recently'],
    [withheld, 'not sent, as the address is private or holds a key'],
  ];
  const rest = others.flatMap(([count, what]) => (count > 0 ? ` ${count.toLocaleString('en')} ${what}.` : []));
  say(`Saved ${counted(saved, 'live page')} in the Wayback Machine.${rest.join('')}`);
  if (left > 0)
    warn(`Your key's limit for today is reached, with ${counted(left, 'page')} left. Run this again tomorrow.`);
}

export function addCopies(program: Program): void {
  program
    .command('copies')
    .description("find each lost page's last good capture in a web archive")
    .argument('<name>', 'the topic')
    .option(
      '--save',
      'first have the Wayback Machine capture the live pages that have no recent capture; this is public',
    )
    .addHelpText('after', examples('copies bees', 'export bees copies', 'copies bees --save'))
    .action(async (name, { save }) => {
      const workspace = await workspaceOf(program);
      const onProgress = pastProgressDisplay();
      await interruptibly(RESUME_ADVICE, async (signal) => {
        if (save) {
          const { savePages } = await import('../../rounds/past/save.js');
          showSaves(await savePages(workspace, name, { signal, onProgress }));
        }
        const { findCopies } = await import('../../rounds/past/copies.js');
        showCopies(name, await findCopies(workspace, name, { signal, onProgress }));
      });
    });
}
