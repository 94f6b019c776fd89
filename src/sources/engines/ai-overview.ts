import { z } from 'zod';
import type { Answer } from '../engine.js';
import { googleTarget, text } from './fields.js';

/** Google's AI Overview as SerpApi gives it. With a `page_token`, the rest takes a second request. */
export const Overview = z.object({
  page_token: text,
  error: text,
  text_blocks: z.array(z.unknown()).optional(),
  references: z.array(z.object({ link: text })).optional(),
});

/** Blocks nest, as lists within sections. */
function linesOf(block: unknown): string[] {
  if (!(block instanceof Object)) return [];
  return Object.entries(block).flatMap(([name, value]) => {
    if (typeof value !== 'string') return name === 'video' ? [] : linesOf(value);
    return name === 'title' || name === 'snippet' ? [value] : [];
  });
}

/** Google shows neither its queries nor the pages that it only consulted. */
export function answerFrom(overview: z.infer<typeof Overview> | undefined): Answer {
  const answer = { text: linesOf(overview?.text_blocks).join('\n'), queries: [], consulted: [], cited: [] };
  if (!overview) return { ...answer, outcome: 'not-searched' };
  // SerpApi sometimes fails to read the references, and an overview always has some.
  const cited = overview.references?.flatMap(({ link }) => (link ? googleTarget(link) : [])) ?? [];
  if (cited.length === 0)
    return { ...answer, outcome: 'failed', failure: overview.error ?? 'an overview with no references' };
  return { ...answer, outcome: 'searched', cited };
}
