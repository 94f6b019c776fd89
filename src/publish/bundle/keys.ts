import type { Round } from '../../model/facts.js';
import { keysOf } from '../../sources/catalog.js';
import { keysInUrl, maskKeys } from '../../system/secrets.js';
import type { Workspace } from '../../workspace/workspace.js';

/**
 * Returns the function that masks a study's keys. Release 1.0.0 stored any key that was written into a source's `url`.
 */
export function keyRemover({ env, engines }: Workspace, topics: readonly Round['topic'][]): (text: string) => string {
  const fromEnvironment = keysOf(engines).flatMap(({ variable }) => env[variable]?.trim() ?? []);
  const urls = topics.flatMap(({ sources }) => ((sources ?? []) as { url?: string }[]).map(({ url }) => url ?? ''));
  const keys = [...new Set([...fromEnvironment, ...urls.flatMap(keysInUrl)])];
  return (text) => maskKeys(text, keys);
}
