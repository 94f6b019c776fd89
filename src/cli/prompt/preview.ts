import { counted, printable } from '../../system/printable.js';
import { queryOf } from '../../query/parse.js';
import { createSource, type SourceDefinition } from '../../sources/catalog.js';
import type { Preview } from '../../sources/source.js';
import { clipped } from '../../alerts/alert.js';
import { withoutSecrets } from '../../system/secrets.js';
import { hanging, say, screenWidth } from '../output.js';
import type { Draft } from './draft.js';
import { canBill, money } from './prices.js';

const SAMPLES = 3;
const QUALIFIERS = { counted: '', estimated: 'about ', 'at least': 'at least ' };
const INDENT = '    ';

function describePreview({ problem, size, round }: Preview): string {
  if (problem) return `It could not be searched. ${problem}`;
  const found = size ? `${QUALIFIERS[size.basis]}${counted(size.results, 'result')}.` : 'It answers.';
  if (!round) return found;
  const price = round.cost ? `, or ${money(round.cost)}` : '';
  const summary = `${found} A round takes about ${counted(round.requests, 'request')}${price}.`;
  if (round.budget === undefined || round.requests <= round.budget) return summary;
  return (
    `${summary}\nThat is over its budget of ${round.budget}, so the search would be cut short. ` +
    `Narrow the query, or raise "budget" in the topic's file.`
  );
}

const sampleLine = (text: string): string => INDENT + clipped(printable(text), screenWidth() - INDENT.length);

async function showPreview(
  draft: Draft,
  query: string | undefined,
  source: SourceDefinition,
): Promise<Preview | undefined> {
  const { env, clock } = draft.workspace;
  const context = { query: queryOf(query), typedQuery: query, env, clock, signal: new AbortController().signal };
  const found = await createSource(source, draft.workspace).preview?.(context);
  const description = draft.describe(source);
  if (!found || !description) return undefined;

  const isFree = !canBill(description, env);
  const preview = isFree && found.round ? { ...found, round: { ...found.round, cost: undefined } } : found;
  const samples = preview.results.slice(0, SAMPLES).flatMap(({ title, url }) => (title ? [title, `  ${url}`] : url));
  const summary = hanging(`  ${source.name}: `, withoutSecrets(describePreview(preview), env));
  say([summary, ...samples.map(sampleLine)].join('\n'));
  return preview;
}

/** Shows each engine's first results, the likely size of the topic there, and the likely cost of a round. */
export async function showPreviews(draft: Draft): Promise<void> {
  const { query, sources } = draft.topic();
  const engines = sources.filter((source) => draft.isEngine(source));
  say(`  Asking ${counted(engines.length, 'engine')}…`);
  const previews = await Promise.all(engines.map((definition) => showPreview(draft, query, definition)));
  const costs = new Map<string, number>();
  for (const { amount, currency } of previews.flatMap((preview) => preview?.round?.cost ?? [])) {
    costs.set(currency, (costs.get(currency) ?? 0) + amount);
  }
  const total = [...costs].map(([currency, amount]) => money({ amount, currency })).join(' and ');
  if (previews.some((preview) => preview?.round))
    say(`  A round is likely to cost ${total ? `${total} at list prices` : 'nothing'}.`);
}
