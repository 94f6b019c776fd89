import { InvalidArgumentError, Option, type CommandUnknownOpts, type OptionValues } from '@commander-js/extra-typings';
import type { View } from '../analysis/study.js';
import { DOCUMENT_TYPES, typeNamed, type DocumentType } from '../model/document.js';
import { numberFlag } from './flags.js';

export interface ViewFlags extends Omit<View, 'types' | 'sites' | 'codes' | 'withoutJudgements'> {
  readonly type?: readonly DocumentType[];
  readonly site?: readonly string[];
  readonly code?: readonly string[];
  readonly judgements?: boolean;
}

function items(text: string): string[] {
  const list = text.split(/[\s,]+/).filter(Boolean);
  if (list.length === 0) throw new InvalidArgumentError('Name at least one.');
  return list;
}

function typeOf(name: string): DocumentType {
  const type = typeNamed(name);
  if (type) return type;
  throw new InvalidArgumentError(`There is no type "${name}". Choose from: ${DOCUMENT_TYPES.join(', ')}.`);
}

/** The flags that say which part of a study to count, and how. */
export function withViewFlags<C extends CommandUnknownOpts>(command: C): C {
  command
    .addOption(new Option('--by <unit>', 'count pages (default), or URLs as the paper did').choices(['page', 'url']))
    .addOption(new Option('--unknown-as <outcome>', 'give the gloomiest count').choices(['inaccessible']))
    .option('--type <types>', 'keep pages of these types, such as html,pdf', (text, sofar?: DocumentType[]) => [
      ...(sofar ?? []),
      ...items(text).map(typeOf),
    ])
    .option(
      '--site <sites>',
      'keep pages on these sites or domains, such as ox.ac.uk,edu',
      (text, sofar?: string[]) => [...(sofar ?? []), ...items(text)],
    )
    .option('--code <codes>', 'keep pages that your judgements give one of these codes', (text, sofar?: string[]) => [
      ...(sofar ?? []),
      ...text.split(',').map((code) => code.trim().normalize('NFKC').toLowerCase()),
    ])
    .option('--no-judgements', 'leave your judgements out')
    .option(
      '--before-rejudging <number>',
      'count the verdicts as they stood before this rejudging',
      numberFlag('Write its number, such as 1.', (value) => Number.isInteger(value) && value > 0),
    )
    .option('--from <round>', 'start the study afresh at this round')
    .option('--as-of <round>', 'count as if this were the last round');
  return command;
}

const wholeRounds = numberFlag('Write a number of rounds, or "all".', (value) => Number.isInteger(value) && value >= 0);

function timeZoneOf(timeZone: string): string {
  try {
    return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
  } catch {
    throw new InvalidArgumentError('Name a time zone such as Europe/Rome or America/New_York.');
  }
}

/** The flags that tune the measures of dynamics. */
export function withDynamicsFlags<C extends CommandUnknownOpts>(command: C): C {
  command
    .option(
      '--fill-gaps <rounds>',
      'in traces, take up to so many lapses between matches for matches, or "all"',
      (text) => (text === 'all' ? Number.MAX_SAFE_INTEGER : wholeRounds(text)),
    )
    .option('--time-zone <zone>', 'the zone of hours and weekdays (default: UTC)', timeZoneOf)
    .option(
      '--minor-edit <distance>',
      'the edit distance up to which an update is minor (default: 0.01)',
      numberFlag('Write a number from 0 to 1.', (value) => value >= 0 && value <= 1),
    )
    .option('--exact', 'sample and estimate nothing, however long that takes');
  return command;
}

/** All that a report can be told. */
export function withReportFlags<C extends CommandUnknownOpts>(command: C): C {
  withDynamicsFlags(withViewFlags(command)).option(
    '--dynamics',
    'include every measure of dynamics, however large the study',
  );
  return command;
}

export function viewOf(flags: ViewFlags & OptionValues): View {
  const { by, unknownAs, type, site, from, asOf, fillGaps, timeZone, minorEdit, exact, dynamics } = flags;
  const judged = {
    codes: flags.code,
    withoutJudgements: flags.judgements === false || undefined,
    beforeRejudging: flags.beforeRejudging,
  };
  return {
    by,
    unknownAs,
    types: type,
    sites: site,
    ...judged,
    from,
    asOf,
    fillGaps,
    timeZone,
    minorEdit,
    exact,
    dynamics,
  };
}
