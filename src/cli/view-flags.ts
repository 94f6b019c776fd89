import { InvalidArgumentError, Option, type Command } from 'commander';
import type { View } from '../analysis/study.js';
import { DOCUMENT_TYPES, typeNamed, type DocumentType } from '../model/document.js';

export interface ViewFlags extends Pick<View, 'by' | 'unknownAs' | 'from' | 'asOf'> {
  readonly type?: readonly DocumentType[];
  readonly site?: readonly string[];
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
export function withViewFlags(command: Command): Command {
  return command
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
    .option('--from <round>', 'start the study afresh at this round')
    .option('--as-of <round>', 'count as if this were the last round');
}

export const viewOf = ({ by, unknownAs, type, site, from, asOf }: ViewFlags): View => ({
  by,
  unknownAs,
  types: type,
  sites: site,
  from,
  asOf,
});
