import { DOCUMENT_TYPES, typeNamed, type DocumentType } from '../model/document.js';
import { InputError } from '../system/errors.js';
import { counted } from '../system/printable.js';
import { inRound, listed } from './wording.js';

/** Which part of a study to count, and how. None of it alters the facts. Each field has an entry in `VIEW_OPTIONS`. */
export interface View {
  /** `page`, the default, counts a page's several URLs once; `url` counts as the paper did. */
  readonly by?: 'page' | 'url';
  /** Gives the gloomiest count. */
  readonly unknownAs?: 'inaccessible';
  /** `main` counts a page that satisfies the query only with the help of its site's template as no match. */
  readonly matchIn?: 'main' | 'page';
  /** Counts the old and the new address of a page that has moved as one page. */
  readonly followMoves?: boolean;
  /** Keeps pages by their type when they first matched. */
  readonly types?: readonly DocumentType[];
  /** Keeps pages with a URL on one of these sites or domains. */
  readonly sites?: readonly string[];
  /** Keeps pages to which the researcher gave one of these codes. */
  readonly codes?: readonly string[];
  /** Tests the stored texts against this query in place of the topic's. */
  readonly query?: string;
  /** Counts as if only the sources with these names had been asked. */
  readonly sources?: readonly string[];
  /** Leaves the researcher's judgements out. */
  readonly withoutJudgements?: boolean;
  /** Counts the verdicts as they stood before the rejudging of this number. */
  readonly beforeRejudging?: number;
  /** Leaves out the rounds that `backfill` made, and so gives the figures from before it. */
  readonly withoutPastRounds?: boolean;
  /** Also counts, in past rounds, the URLs that were only found later. */
  readonly withSurvivors?: boolean;
  /** The label of the first round. Fates and statuses start afresh there. */
  readonly from?: string;
  /** The label of the last round. Nothing later has any effect. */
  readonly asOf?: string;
  /** In traces, takes up to so many lapses between two matches for matches. It alters no fate. */
  readonly fillGaps?: number;
  /** The IANA time zone of hours and weekdays. The default is UTC. */
  readonly timeZone?: string;
  /** The edit distance up to which an update is minor. The default is 0.01. */
  readonly minorEdit?: number;
  /** Samples and estimates nothing, however long that takes. */
  readonly exact?: boolean;
  /** Has a report include every measure of dynamics, even where the study is so large that they take a while. */
  readonly dynamics?: boolean;
}

/** Options that change every count, those that tune the measures of dynamics, and those that only a report takes. */
export type OptionGroup = 'counts' | 'dynamics' | 'report';

/** All that the command line, the JSON report and the methods section need to know of one option. */
export interface ViewOption<Value> {
  readonly group: OptionGroup;
  /** As in `--as-of <round>`. A flag that takes no value sets the option to true. */
  readonly flag: string;
  readonly help: string;
  readonly choices?: readonly (Value & string)[];
  /** Reads the flag's value, where that is not the text itself. Throws an `InputError` that says what to write. */
  parse?(text: string, earlier: Value | undefined): Value;
  /** What holds when the option is not given. */
  readonly unset: Value | null;
  /** A few words that tell a reader that the option is in force. */
  words(value: Value): string;
}

const ALL_GAPS = Number.MAX_SAFE_INTEGER;
export const DEFAULT_TIME_ZONE = 'UTC';
/** The threshold of Calzarossa and Tessera. */
export const DEFAULT_MINOR_EDIT = 0.01;

/** A list that is separated by commas or spaces, and may be given in several flags. */
const listOf =
  <Item>(itemOf: (text: string) => Item, separator = /[\s,]+/) =>
  (text: string, earlier: readonly Item[] = []): Item[] => {
    const items = text.split(separator).filter((item) => item.trim() !== '');
    if (items.length === 0) throw new InputError('Name at least one.');
    return [...earlier, ...items.map(itemOf)];
  };

function numberIn(text: string, accepts: (value: number) => boolean, advice: string): number {
  const value = text.trim() === '' ? NaN : Number(text);
  if (accepts(value)) return value;
  throw new InputError(advice);
}

function typeIn(text: string): DocumentType {
  const type = typeNamed(text);
  if (type) return type;
  throw new InputError(`There is no type "${text}". Choose from: ${DOCUMENT_TYPES.join(', ')}.`);
}

function gapsIn(text: string): number {
  if (text === 'all') return ALL_GAPS;
  return numberIn(text, (value) => Number.isInteger(value) && value >= 0, 'Write a number of rounds, or "all".');
}

function timeZoneIn(timeZone: string): string {
  try {
    return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
  } catch {
    throw new InputError('Name a time zone such as Europe/Rome or America/New_York.');
  }
}

/** Its type makes the compiler ask for an entry for every field of `View`. */
const VIEW_OPTIONS: { readonly [Name in keyof Required<View>]: ViewOption<NonNullable<View[Name]>> } = {
  by: {
    group: 'counts',
    flag: '--by <unit>',
    help: 'count pages (default), or URLs as the paper did',
    choices: ['page', 'url'],
    unset: 'page',
    words: () => 'counted by URL',
  },
  unknownAs: {
    group: 'counts',
    flag: '--unknown-as <outcome>',
    help: 'count unknown outcomes as inaccessible, which gives the most loss',
    choices: ['inaccessible'],
    unset: null,
    words: (outcome) => `unknown outcomes counted as ${outcome}`,
  },
  matchIn: {
    group: 'counts',
    flag: '--match-in <part>',
    help: 'test the whole page (default), or only its main content, without menus',
    choices: ['page', 'main'],
    unset: 'page',
    words: () => 'matched in the main content only',
  },
  followMoves: {
    group: 'counts',
    flag: '--follow-moves',
    help: 'count the old and the new address of a moved page as one page',
    unset: false,
    words: () => 'moves followed',
  },
  types: {
    group: 'counts',
    flag: '--type <types>',
    help: 'keep pages of these types, such as html,pdf',
    parse: listOf(typeIn),
    unset: null,
    words: (types) => `only ${listed(types)}`,
  },
  sites: {
    group: 'counts',
    flag: '--site <sites>',
    help: 'keep pages on these sites or domains, such as ox.ac.uk,edu',
    parse: listOf(String),
    unset: null,
    words: (sites) => `only on ${listed(sites)}`,
  },
  codes: {
    group: 'counts',
    flag: '--code <codes>',
    help: 'keep pages that your judgements give one of these codes',
    // A code may have spaces in it.
    parse: listOf((code) => code.trim().normalize('NFKC').toLowerCase(), /,/),
    unset: null,
    words: (codes) => `only coded ${listed(codes)}`,
  },
  query: {
    group: 'counts',
    flag: '--query <query>',
    help: "test the stored texts against this query, such as one part of the topic's",
    unset: null,
    words: (query) => `texts tested against ‹${query}›`,
  },
  sources: {
    group: 'counts',
    flag: '--source <sources>',
    help: 'count as if only these sources had been asked, such as brave,mojeek',
    parse: listOf(String),
    unset: null,
    words: (sources) => `as if only ${listed(sources)} had been asked`,
  },
  withoutJudgements: {
    group: 'counts',
    flag: '--no-judgements',
    help: 'leave your judgements out',
    unset: false,
    words: () => 'judgements left out',
  },
  beforeRejudging: {
    group: 'counts',
    flag: '--before-rejudging <number>',
    help: 'count the verdicts as they stood before this rejudging',
    parse: (text) => numberIn(text, (value) => Number.isInteger(value) && value > 0, 'Write its number, such as 1.'),
    unset: null,
    words: (number) => `verdicts as before rejudging ${number}`,
  },
  withoutPastRounds: {
    group: 'counts',
    flag: '--no-past-rounds',
    help: 'leave out the rounds that were made from web archives',
    unset: false,
    words: () => 'past rounds left out',
  },
  withSurvivors: {
    group: 'counts',
    flag: '--with-survivors',
    help: 'in past rounds, also count the URLs that were only found later',
    unset: false,
    words: () => 'survivors counted, which hides loss',
  },
  from: {
    group: 'counts',
    flag: '--from <round>',
    help: 'count as if this were the first round',
    unset: null,
    words: (round) => `as if begun ${inRound(round)}`,
  },
  asOf: {
    group: 'counts',
    flag: '--as-of <round>',
    help: 'count as if this were the last round',
    unset: null,
    words: (round) => `as it stood ${inRound(round)}`,
  },
  fillGaps: {
    group: 'dynamics',
    flag: '--fill-gaps <rounds>',
    help: 'in traces, count up to this many lapses between two matches as matches, or "all"',
    parse: gapsIn,
    unset: 0,
    words: (width) =>
      `${width === ALL_GAPS ? 'all gaps' : `gaps of up to ${counted(width, 'round')}`} filled in traces`,
  },
  timeZone: {
    group: 'dynamics',
    flag: '--time-zone <zone>',
    help: `the zone of hours and weekdays (default: ${DEFAULT_TIME_ZONE})`,
    parse: timeZoneIn,
    unset: DEFAULT_TIME_ZONE,
    words: (zone) => `hours and weekdays in ${zone}`,
  },
  minorEdit: {
    group: 'dynamics',
    flag: '--minor-edit <distance>',
    help: `the edit distance up to which an update is minor (default: ${DEFAULT_MINOR_EDIT})`,
    parse: (text) => numberIn(text, (value) => value >= 0 && value <= 1, 'Write a number from 0 to 1.'),
    unset: DEFAULT_MINOR_EDIT,
    words: (distance) => `updates counted as minor up to an edit distance of ${distance}`,
  },
  exact: {
    group: 'dynamics',
    flag: '--exact',
    help: 'sample and estimate nothing, however long that takes',
    unset: false,
    words: () => 'no texts sampled',
  },
  dynamics: {
    group: 'report',
    flag: '--dynamics',
    help: 'include every measure of dynamics, however large the study',
    unset: false,
    words: () => 'with every measure of dynamics',
  },
};

export const viewOptions = (): [keyof View, ViewOption<unknown>][] =>
  Object.entries(VIEW_OPTIONS) as [keyof View, ViewOption<unknown>][];

/** A view with every option in it, given or not. */
export type FullView = { readonly [Name in keyof Required<View>]: NonNullable<View[Name]> | null };

export const fullView = (view: View): FullView =>
  Object.fromEntries(viewOptions().map(([name, { unset }]) => [name, view[name] ?? unset])) as FullView;

/** The options in force, each in a few words. */
export const viewInWords = (view: View): string[] =>
  viewOptions().flatMap(([name, option]) => {
    const value = view[name] ?? option.unset;
    return value === option.unset ? [] : option.words(value);
  });
