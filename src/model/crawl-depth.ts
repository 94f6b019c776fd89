/** A crawl logs each level as a chunk with this for its query. */
export const levelQuery = (depth: number): string => `depth ${depth}`;

/** The number of links from a seed to the URLs of a crawl's chunk. Those that only a sitemap led to have none. */
export function depthOfLevel(query: string): number | undefined {
  const [, depth] = /^depth (\d+)$/.exec(query) ?? [];
  return depth === undefined ? undefined : Number(depth);
}
