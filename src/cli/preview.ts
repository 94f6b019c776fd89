import { counted, printable } from '../system/printable.js';
import type { Cost } from '../model/search.js';
import type { SourcePreview } from '../rounds/preview.js';

const SHOWN = 10;
const TITLE_WIDTH = 90;
const QUALIFIERS = { counted: '', estimated: 'about ', 'at least': 'at least ' } as const;

export const describeCost = ({ amount, currency }: Cost): string =>
  `${amount > 0 && amount < 0.01 ? 'under 0.01' : amount.toFixed(2)} ${currency}`;

function describeRound({ round, size }: SourcePreview): string[] {
  if (!round) return [];
  const { requests, cost, budget = Infinity } = round;
  const qualifier = size?.basis === 'at least' ? 'at least' : 'about';
  const lines = [
    `A round takes ${qualifier} ${counted(requests, 'request')}${cost ? `: ${describeCost(cost)} at the list price` : ''}.`,
  ];
  if (requests > budget)
    lines.push(`That is over the budget of ${counted(budget, 'request')}. Raise "budget", or narrow the query.`);
  return lines;
}

function describeSize({ size, problem }: SourcePreview): string {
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
    ...describeRound(preview),
    requests > 0 && `This preview took ${counted(requests, 'request')}.`,
    storageTerms,
  ];
  const lines = [...listing, ...notes.flatMap((note) => note || [])];
  const name = source === type ? source : `${source} (${type})`;
  return [`${name}: ${describeSize(preview)}`, ...lines.map((line) => `  ${line}`)].join('\n');
}
