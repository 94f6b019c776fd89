import type { Round } from '../../model/facts.js';
import { describeSources } from '../../sources/catalog.js';
import { redact } from '../../sources/client/redact.js';
import type { Workspace } from '../../workspace/workspace.js';

/** A shorter value could be an ordinary word, and taking it out would spoil the data. */
const SHORTEST = 6;
const IN_A_URL = /[?&;][\w-]*(?:key|token|secret|password|auth)=([^&#"{}\s]+)|\/\/[^/@:"\s]*:([^/@"\s]+)@/gi;

/**
 * Returns the function that blots out keys. No key should be anywhere in a study, but a source's `url` can be written
 * with one in it, and a server can echo one.
 */
export function keyRemover({ env, engines }: Workspace, topics: readonly Round['topic'][]): (text: string) => string {
  const fromEnvironment = describeSources(engines).map(({ key }) => key && env[key.variable]);
  const urls = topics.flatMap(({ sources }) => ((sources ?? []) as { url?: string }[]).map(({ url }) => url ?? ''));
  const fromUrls = urls.flatMap((url) => [...url.matchAll(IN_A_URL)].map((found) => found[1] ?? found[2]));
  const keys = [...new Set([...fromEnvironment, ...fromUrls])].filter((key) => key && key.length >= SHORTEST);
  return (text) => keys.reduce<string>(redact, text);
}
