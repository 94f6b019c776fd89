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

export const lines = (...texts: readonly (string | readonly string[])[]): string =>
  texts.flat().filter(Boolean).join('\n');
