import { counted, printable } from '../../system/printable.js';
import { parseQuery } from '../../query/parse.js';
import { createSource, type SourceDefinition } from '../../sources/catalog.js';
import type { Trial } from '../../sources/source.js';
import { clipped } from '../../alerts/alert.js';
import { withoutSecrets } from '../../system/secrets.js';
import { hanging, say, screenWidth } from '../output.js';
import type { Draft } from './draft.js';
import { canBill, money } from './facts.js';

const SAMPLES = 3;
const BASES = { counted: '', estimated: 'about ', 'at least': 'at least ' };

function describeTrial({ problem, size, round }: Trial): string {
  if (problem) return `It could not be searched. ${problem}`;
  const found = size ? `${BASES[size.basis]}${counted(size.results, 'result')}.` : 'It answers.';
  if (!round) return found;
  const takes = `A round takes about ${counted(round.requests, 'request')}${round.cost ? `, or ${money(round.cost)}` : ''}.`;
  const isOver = round.budget !== undefined && round.requests > round.budget;
  const over = `\nThat is over its budget of ${round.budget}, so the search would be cut short. Narrow the query, or raise "budget" in the topic's file.`;
  return `${found} ${takes}${isOver ? over : ''}`;
}

async function tryOne(
  draft: Draft,
  query: string | undefined,
  definition: SourceDefinition,
): Promise<Trial | undefined> {
  const { workspace } = draft;
  const { env, clock } = workspace;
  const context = { query: query ? parseQuery(query) : undefined, env, clock, signal: new AbortController().signal };
  const found = await createSource(definition, workspace).preview?.(context);
  const description = draft.describe(definition);
  if (!found || !description) return undefined;
  const trial = canBill(description, env)
    ? found
    : { ...found, round: found.round && { ...found.round, cost: undefined } };
  const fitted = (line: string): string => `    ${clipped(printable(line), screenWidth() - 4)}`;
  const samples = trial.results.slice(0, SAMPLES).flatMap(({ title, url }) => (title ? [title, `  ${url}`] : url));
  say(
    [hanging(`  ${definition.name}: `, withoutSecrets(describeTrial(trial), env)), ...samples.map(fitted)].join('\n'),
  );
  return trial;
}

/** Shows each engine's first results, the likely size of the topic there, and the likely cost of a round. */
export async function showTrial(draft: Draft): Promise<void> {
  const { query, sources } = draft.topic();
  const engines = sources.filter((source) => draft.describe(source)?.kind === 'engine');
  say(`  Asking ${counted(engines.length, 'engine')}…`);
  const trials = await Promise.all(engines.map((definition) => tryOne(draft, query, definition)));
  const costs = new Map<string, number>();
  for (const { amount, currency } of trials.flatMap((trial) => trial?.round?.cost ?? [])) {
    costs.set(currency, (costs.get(currency) ?? 0) + amount);
  }
  const total = [...costs].map(([currency, amount]) => money({ amount, currency })).join(' and ');
  if (trials.some((trial) => trial?.round))
    say(`  A round is likely to cost ${total ? `${total} at list prices` : 'nothing'}.`);
}
