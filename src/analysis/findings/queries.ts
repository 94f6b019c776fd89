import { collectedQuery, type Round } from '../../model/facts.js';
import { implies } from '../../query/implication.js';
import { queryOf } from '../../query/parse.js';
import { NO_NUMBERS, type Claim } from './claim.js';

/** Rounds in a row that were collected with one query. */
interface Stretch {
  readonly query: string | undefined;
  readonly first: string;
  last: string;
}

function stretchesOf(rounds: readonly Round[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (const round of rounds) {
    const query = collectedQuery(round);
    const current = stretches.at(-1);
    if (current && current.query === query) current.last = round.label;
    else stretches.push({ query, first: round.label, last: round.label });
  }
  return stretches;
}

const shown = (query: string | undefined): string => (query === undefined ? 'no query' : `‹${query}›`);

function stretchInWords({ query, first, last }: Stretch, judgedBy: string | undefined): string {
  const rounds = first === last ? `Round ${first} was` : `Rounds ${first} to ${last} were`;
  const isCovered = implies(queryOf(judgedBy), queryOf(query));
  return `${rounds} collected with ${shown(query)}${isCovered ? '' : ', and could not find the other pages'}.`;
}

/** Which rounds used which query, wherever that is not the one that is counted. */
export const queries: Claim = {
  needs: [],
  isOfOneRound: true,
  find({ study: { rounds } }) {
    if (rounds.every(({ topic }) => topic.collectedWith === undefined)) return [];
    const judgedBy = rounds.at(-1)?.topic.query;
    const stretches = stretchesOf(rounds).map((stretch) => stretchInWords(stretch, judgedBy));
    const text = [`Pages are counted by ${shown(judgedBy)}.`, ...stretches].join(' ');
    return [{ claim: 'queries', ...NO_NUMBERS, text }];
  },
};
