import { counted, printable } from '../system/printable.js';
import { describeCost } from '../model/search.js';
import type { Preview } from '../sources/source.js';
import type { SourcePreview } from '../rounds/preview.js';

const SHOWN = 10;
const TITLE_WIDTH = 90;
const QUALIFIERS = { counted: '', estimated: 'about ', 'at least': 'at least ' } as const;

/** What to do about a round that would cost more than its budget. */
export const OVER_BUDGET = {
  whole: 'Raise "budget", narrow the query, or follow only the first results with "top": 100.',
  top: 'Raise "budget", or lower "top".',
  answers: 'Raise "budget", or lower "repeats".',
} as const;

function describeRound({ round, size, sample }: SourcePreview): string[] {
  if (!round) return [];
  const { requests, cost, budget = Infinity } = round;
  const qualifier = size?.basis === 'at least' ? 'at least' : 'about';
  const lines = [
    `A round takes ${qualifier} ` +
      `${counted(requests, 'request')}${cost ? `: ${describeCost(cost)} at the list price` : ''}.`,
  ];
  if (requests > budget)
    lines.push(`That is over the budget of ${counted(budget, 'request')}. ${OVER_BUDGET[sample ?? 'whole']}`);
  return lines;
}

function describePrecision({ withinBudget }: SourcePreview): string[] {
  if (!withinBudget) return [];
  const { results, forgettingMargin } = withinBudget;
  const points = forgettingMargin && Math.ceil(100 * forgettingMargin);
  const forgetting = points
    ? `If the engine forgets a tenth of them, that rate is measured to within ${counted(points, 'point')}.`
    : 'That leaves too little to measure what the engine forgets.';
  return [`As it is, the budget buys about ${counted(results, 'result')}. ${forgetting}`];
}

function describeDownloads({ downloads, abstracts }: SourcePreview): string[] {
  if (abstracts === 'always') return ['Its results are judged from their abstracts, and are not downloaded.'];
  if (!downloads) return [];
  const { tried, read, matching, reasons } = downloads;
  if (tried === 0) return ['None of its first results could be downloaded within a few seconds.'];
  const lines = [
    `Of ${counted(tried, 'result')} that we tried to download, ${read} could be read, ` +
      `and ${matching} matched the query.`,
  ];
  const failures = Object.entries(reasons).map(([reason, count]) => `${reason} (${count})`);
  const fallback = abstracts ? ' A result that cannot be judged from its page is judged from its abstract.' : '';
  if (failures.length > 0) lines.push(`The others: ${failures.join(', ')}.${fallback}`);
  return lines;
}

function describeAnswer({ answer }: SourcePreview): string[] {
  if (!answer) return [];
  const opening = printable(answer.text.replace(/\s+/g, ' ')).slice(0, 2 * TITLE_WIDTH);
  return [`Asked: ${printable(answer.question)}`, ...(opening ? [`It began: ${opening}`] : [])];
}

export function describeSize({ size, problem, answer, results }: Preview): string {
  if (answer?.outcome === 'not-searched') return 'it did not search the Web for the first question';
  if (answer) return `one answer cited ${counted(results.length, 'page')}`;
  if (size) return `${QUALIFIERS[size.basis]}${counted(size.results, 'result')}`;
  return problem ? 'failed' : 'its size is known only after a round';
}

/** One source's preview, for people. */
export function describePreview(preview: SourcePreview): string {
  const { source, type, problem, results, requests, storageTerms } = preview;
  const listing = results.slice(0, SHOWN).flatMap(({ url, title }, i) => {
    const number = `${String(i + 1).padStart(2)}. `;
    const heading = printable(title ?? '')
      .trim()
      .slice(0, TITLE_WIDTH);
    return heading ? [`${number}${heading}`, `    ${url}`] : [`${number}${url}`];
  });
  const notes = [
    problem,
    ...describeDownloads(preview),
    ...describeRound(preview),
    ...describePrecision(preview),
    requests > 0 && `This preview took ${counted(requests, 'request')}.`,
    storageTerms,
  ];
  const lines = [...describeAnswer(preview), ...listing, ...notes.flatMap((note) => note || [])];
  const name = source === type ? source : `${source} (${type})`;
  return [`${name}: ${describeSize(preview)}`, ...lines.map((line) => `  ${line}`)].join('\n');
}
