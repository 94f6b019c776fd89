import { describeSources } from '../sources/catalog.js';
import { readDotEnv } from '../workspace/dot-env.js';
import { validTopics } from '../workspace/topic-file.js';
import type { Workspace } from '../workspace/workspace.js';
import { MAIL } from '../alerts/mail.js';
import { recipientsOf } from '../alerts/outbox.js';
import { HEARTBEAT } from '../alerts/webhook.js';

export const CONTACT = 'TOPICTRAIL_CONTACT';

/** The environment variables that this workspace's topics can use. */
export function variablesOf(workspace: Workspace): string[] {
  const keys = new Map(describeSources(workspace.engines).map(({ type, key }) => [type, key?.variable]));
  const own = validTopics(workspace).flatMap(({ sources, alerts }) => [
    ...sources.flatMap(({ type }) => keys.get(type) ?? []),
    ...recipientsOf(alerts).flatMap(({ by, to }) => (by === 'email' ? Object.values(MAIL) : to)),
  ]);
  return [...new Set([...own, CONTACT, HEARTBEAT])];
}

/** Those that are set in this process but not in `.env`, and that a scheduled round would therefore not have. */
export function unsavedVariables(workspace: Workspace): string[] {
  const saved = readDotEnv(workspace.dir);
  const proxies = ['HTTP_PROXY', 'HTTPS_PROXY'].flatMap((name) => [name, name.toLowerCase()]);
  const isSaved = (name: string): boolean => Boolean(saved[name] ?? saved[name.toUpperCase()]);
  return [...variablesOf(workspace), ...proxies].filter((name) => workspace.env[name] && !isSaved(name));
}
