import type { Context } from '../context.js';

/**
 * The text of the documents and sheets that an Office file shows within itself. Most other objects are equations and
 * pictures, so one that cannot be read counts as a picture does.
 */
export async function embeddedText(objects: readonly Uint8Array[], context: Context): Promise<string> {
  const texts = [];
  for (const bytes of objects) texts.push((await context.readInner({ bytes })).text);
  return texts.filter(Boolean).join('\n');
}

/** The texts that are not empty, one to a line. */
export const lines = (...texts: readonly (string | readonly string[])[]): string =>
  texts.flat().filter(Boolean).join('\n');

/**
 * Word writes ruby (a small spelling above a word) as an equation field with no result: `EQ \o\ad(\s\up
 * 9(reading),base)`.
 */
export function rubyIn(instruction: string): { base: string; reading: string } | undefined {
  const [, reading, base] = /^\s*EQ\b[^(]*\(\\s\\up ?\d+\(([^()]*)\)[,;]([^()]*)\)/i.exec(instruction) ?? [];
  return base === undefined || reading === undefined ? undefined : { base, reading };
}
