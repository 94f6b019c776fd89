import { Option, type Command } from 'commander';
import type { CheckFlags } from '../commands/check.js';
import { examples } from '../help.js';
import { workspaceOf } from '../workspace.js';

export function addDocuments(program: Command): void {
  program
    .command('check')
    .description('judge files or URLs against a query, and say why')
    .argument('<file-or-url...>', 'the documents')
    .option('--query <query>', 'the query to test')
    .addOption(
      new Option('--match <mode>', 'whole words, or any substring').choices(['words', 'substring']).default('words'),
    )
    .option('--json', 'print a line of JSON for each document')
    .option('--text', 'also print the text that was read')
    .option('--ocr <languages>', 'read scans and images with Tesseract: eng, or eng+deu')
    .option('--render', 'render script-only pages at URLs with Chromium')
    .option('--allow-private', 'allow URLs on loopback and private addresses')
    .addHelpText(
      'after',
      examples('check --query informetrics paper.pdf https://example.org/', 'check --text slides.ppt'),
    )
    .action(async (inputs: string[], flags: CheckFlags, command: Command) => {
      const { checkCommand } = await import('../commands/check.js');
      await checkCommand(workspaceOf(command), inputs, flags);
    });
}
