import { addTo } from '../../system/maps.js';
import { counted, printable } from '../../system/printable.js';
import { queryOf } from '../../query/parse.js';
import { createSource, type SourceDefinition } from '../../sources/catalog.js';
import type { Preview } from '../../sources/source.js';
import { clipped } from '../../alerts/alert.js';
import { withoutSecrets } from '../../system/secrets.js';
import { hanging, say, screenWidth } from '../output.js';
import { OVER_BUDGET, describeSize } from '../preview.js';
import type { TopicDraft } from './draft.js';
import { canBill, money } from './prices.js';

const SAMPLES = 3;
const INDENT = '    ';

const isOverBudget = ({ round }: Preview): boolean =>
  round !== undefined && round.requests > (round.budget ?? Infinity);

function describePreview(preview: Preview): string {
  const { problem, size, answer, round, sample } = preview;
  if (problem) return `It could not be searched. ${problem}`;
  const found = (size ?? answer) ? `${describeSize(preview)}.` : 'It answers.';
  if (!round) return found;
  const price = round.cost ? `, or ${money(round.cost)}` : '';
  const summary = `${found} A round takes about ${counted(round.requests, 'request')}${price}.`;
  if (!isOverBudget(preview)) return summary;
  return (
    `${summary}\nThat is over its budget of ${round.budget}, so the search would be cut short. ` +
    OVER_BUDGET[sample ?? 'whole']
  );
}

const sampleLine = (text: string): string => INDENT + clipped(printable(text), screenWidth() - INDENT.length);

async function showPreview(
  draft: TopicDraft,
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

/**
 * Shows each engine's first results, the likely size of the topic there, and the likely cost of a round.
 * Returns the names of those at which the whole topic is too large for the budget.
 */
export async function showPreviews(draft: TopicDraft): Promise<string[]> {
  const { query, sources } = draft.topic();
  const engines = sources.filter((source) => draft.isEngine(source));
  say(`  Asking ${counted(engines.length, 'engine')}…`);
  const previews = await Promise.all(engines.map((definition) => showPreview(draft, query, definition)));
  const costs = new Map<string, number>();
  for (const { amount, currency } of previews.flatMap((preview) => preview?.round?.cost ?? [])) {
    addTo(costs, currency, amount);
  }
  const total = [...costs].map(([currency, amount]) => money({ amount, currency })).join(' and ');
  const tokens = previews.some((preview) => preview?.round?.cost?.plusTokens) ? ', plus tokens' : '';
  if (previews.some((preview) => preview?.round))
    say(`  A round is likely to cost ${total ? `${total} at list prices${tokens}` : 'nothing'}.`);
  return engines.flatMap(({ name }, place) => {
    const preview = previews[place];
    return preview && !preview.sample && isOverBudget(preview) ? name : [];
  });
}
