import { AGREED, STOP, type Judgement } from '../../model/judgements.js';
import { groupedBy } from '../../system/maps.js';

/** What the coders of one page, or of one site, said of it. */
export interface Coding {
  /** Each coder's codes, without the row that settles them. `stop` is an order and no opinion, so it is left out. */
  readonly byCoder: ReadonlyMap<string, readonly string[]>;
  /** The codes that count: those of the coder `agreed` if there is one, or else those that most coders gave. */
  readonly codes: readonly string[];
  /** The codes that some coders gave and others did not. */
  readonly disputed: readonly string[];
  /** Whether a row of the coder `agreed` has settled it. */
  readonly isSettled: boolean;
}

const distinct = (codes: readonly string[]): string[] => [...new Set(codes)].sort();

/** How many of its coders gave a page a code. */
export const votesFor = ({ byCoder }: Pick<Coding, 'byCoder'>, code: string): number =>
  [...byCoder.values()].filter((codes) => codes.includes(code)).length;

/** Puts together the judgements of one page or one site. With two coders, a code counts only if both gave it. */
export function codingOf(judgements: readonly Judgement[]): Coding {
  const byCoder = new Map<string, string[]>();
  for (const { coder = '', codes } of judgements) {
    const name = coder.toLowerCase();
    const opinions = codes.filter((code) => code !== STOP);
    if (opinions.length > 0) byCoder.set(name, distinct([...(byCoder.get(name) ?? []), ...opinions]));
  }
  const agreed = byCoder.get(AGREED);
  byCoder.delete(AGREED);

  const given = distinct([...byCoder.values()].flat());
  return {
    byCoder,
    codes: agreed ?? given.filter((code) => 2 * votesFor({ byCoder }, code) > byCoder.size),
    disputed: given.filter((code) => votesFor({ byCoder }, code) < byCoder.size),
    isSettled: agreed !== undefined,
  };
}

/** The codes that count for a URL. Those of its page and of each of its sites are decided apart, and then add up. */
export const codesThatCount = (judgements: readonly Judgement[]): string[] =>
  [...groupedBy(judgements, ({ site }) => site ?? '').values()].flatMap((group) => codingOf(group).codes);
