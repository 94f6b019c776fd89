import type { Command } from 'commander';
import { MAYBE_BREAK } from '../../model/document.js';
import { InputError } from '../../system/errors.js';
import { meaningOf } from '../../model/outcome.js';
import { counted, printable } from '../../system/printable.js';
import { queryHints } from '../../query/parse.js';
import { checkDocuments, type Check, type CheckOptions } from '../../visit/check.js';
import { print, printJson, warn } from '../output.js';
import { workspaceOf } from '../workspace.js';

export interface CheckFlags extends Omit<CheckOptions, 'readers' | 'env'> {
  readonly json?: boolean;
  readonly text?: boolean;
}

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

export async function checkCommand(
  inputs: readonly string[],
  { json, text = false, ...options }: CheckFlags,
  command: Command,
): Promise<void> {
  const { env } = workspaceOf(command);
  if (options.query === undefined && !text) {
    throw new InputError('There is no query to test.', 'Give one with --query, or use --text to see what is read.');
  }
  for (const hint of queryHints(options.query ?? '')) warn(hint);
  for await (const check of checkDocuments(inputs, { ...options, env })) {
    if (json) printJson(asJson(check, text));
    else
      print(
        [
          ...asLines(check),
          ...(text && check.document ? ['', shown(check.document.text).replace(/\r\n?|\f/g, '\n'), ''] : []),
        ].join('\n'),
      );
  }
}
