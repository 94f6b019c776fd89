import { Option } from '@commander-js/extra-typings';
import { MAYBE_BREAK } from '../../model/document.js';
import { meaningOf } from '../../model/outcome.js';
import { InputError } from '../../system/errors.js';
import { counted, printable } from '../../system/printable.js';
import type { Check } from '../../visit/check.js';
import { examples, workspaceOf, type Program } from '../command.js';
import { print, printJson, warn } from '../output.js';

const shown = (text: string): string => text.replaceAll(MAYBE_BREAK, '');

function asJson({ input, verdict, document, finalUrl, found }: Check, withText: boolean): object {
  return {
    input,
    outcome: verdict.outcome,
    reason: verdict.reason ?? null,
    type: document?.type ?? null,
    found: found.map(({ term }) => term),
    detail: verdict.detail ?? null,
    finalUrl: finalUrl ?? null,
    charset: document?.charset ?? null,
    reader: document?.reader ?? null,
    whole:
      document !== undefined && !document.shortfall && verdict.reason !== 'cut-off' && verdict.reason !== 'oversized',
    title: document?.title ?? null,
    passages: Object.fromEntries(found.map(({ term, passage }) => [term, shown(passage)])),
    ...(withText && { text: document ? shown(document.text) : null }),
  };
}

const because = (reason: string, detail: string | undefined): string =>
  `${reason}: ${meaningOf(reason) ?? ''}${detail ? ` (${detail})` : ''}`;

function asLines({ input, verdict, document, finalUrl, found }: Check): string[] {
  const shortfall = document?.shortfall === verdict.reason ? undefined : document?.shortfall;
  const facts: [string, string | false | undefined][] = [
    ['reason', verdict.reason && because(verdict.reason, verdict.detail)],
    ['at', finalUrl !== input && finalUrl],
    ['type', document?.type],
    ['charset', document?.charset],
    ['reader', document && `${document.reader}, ${counted(document.text.length, 'character')}`],
    ['note', shortfall && because(shortfall, document?.shortfallDetail)],
    ...found.map(({ term, passage }): [string, string] => ['found', `"${term}": ${shown(passage)}`]),
  ];
  const rows = facts.flatMap(([label, value]) => (value ? [`  ${label.padEnd(8)} ${value}`] : []));
  return [`${input}: ${verdict.outcome}`, ...rows].map(printable);
}

function printCheck(check: Check, withText: boolean): void {
  print(asLines(check).join('\n'));
  if (withText && check.document) print(`\n${shown(check.document.text).replace(/\r\n?|\f/g, '\n')}\n`);
}

export function addCheck(program: Program): void {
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
    .action(async (inputs, { json, text = false, ...options }) => {
      const { queryHints } = await import('../../query/parse.js');
      const { checkDocuments } = await import('../../visit/check.js');
      const { env } = await workspaceOf(program);
      if (options.query === undefined && !text) {
        throw new InputError('There is no query to test.', 'Give one with --query, or use --text to see what is read.');
      }
      for (const hint of queryHints(options.query ?? '')) warn(hint);
      for await (const check of checkDocuments(inputs, { ...options, env })) {
        if (json) printJson(asJson(check, text));
        else printCheck(check, text);
      }
    });
}
