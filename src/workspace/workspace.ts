// A workspace is a folder with `topics/`, `archive/` and `.env`, and this folder is how the rest finds and reads them.
// topic-file.ts reads and writes a topic, which schema.ts defines and faults.ts explains. schedule.ts and due.ts say
// when its rounds are due. open-study.ts joins a topic, its archive and its judgements into a study that can be
// analysed.
import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Environment } from '../system/secrets.js';
import type { Reader } from '../model/reader.js';
import { systemClock, type Clock } from '../system/clock.js';
import { InputError } from '../system/errors.js';
import { keysOf } from '../sources/catalog.js';
import type { Engine } from '../sources/engine.js';
import { readDotEnv } from './dot-env.js';

export interface WorkspaceSettings {
  /** Keys, proxies and the contact address. It overrides the workspace's `.env`. The default is `process.env`. */
  readonly env?: Environment;
  readonly clock?: Clock;
  /** Adapters of your own, which topics can then name as a source's `type`. */
  readonly engines?: readonly Engine[];
  /** Readers of your own, tried before the built-in ones. */
  readonly readers?: readonly Reader[];
}

/** A folder of topics and their archives, and all that work in it depends on. */
export interface Workspace extends Required<WorkspaceSettings> {
  readonly dir: string;
}

export function workspaceAt(folder: string, options: WorkspaceSettings = {}): Workspace {
  const { env = process.env, clock = systemClock, engines = [], readers = [] } = options;
  const dir = resolve(folder);
  if (statSync(dir, { throwIfNoEntry: false })?.isFile()) {
    throw new InputError(`${dir} is a file.`, 'Name the folder that holds topics/ and archive/.');
  }
  const all = { ...env, ...withoutOverridden(readDotEnv(dir), env) };
  return { dir, env: withoutSharedKeys(all, engines), clock, engines, readers };
}

/**
 * A vendor's shared key, such as `public`, is used anyway when none is set. Left in, it would be masked as a secret.
 */
function withoutSharedKeys(env: Environment, engines: readonly Engine[]): Environment {
  const shared = new Map(keysOf(engines).map((key) => [key.variable, key.shared]));
  return Object.fromEntries(Object.entries(env).filter(([name, value]) => value?.trim() !== shared.get(name)));
}

const withoutOverridden = (saved: Environment, env: Environment): Environment =>
  Object.fromEntries(Object.entries(saved).filter(([name]) => !env[name]));

const NAME = /^[\p{L}\p{N}][\p{L}\p{N}\p{M}_-]{0,63}$/u;
const RESERVED_ON_WINDOWS = /^(con|prn|aux|nul|com\d|lpt\d)$/i;

export const isTopicName = (name: string): boolean => NAME.test(name) && !RESERVED_ON_WINDOWS.test(name);

/** The name, if it is safe as a file name on every system. */
export function checkedName(name: string): string {
  if (isTopicName(name)) return name;
  throw new InputError(
    `"${name}" cannot be a topic's name.`,
    'Use up to 64 letters, digits, hyphens and underscores, with no folder and no ".json", such as "open-access".',
  );
}

export const topicsFolder = ({ dir }: Workspace): string => join(dir, 'topics');

export const topicFile = (workspace: Workspace, name: string): string =>
  join(topicsFolder(workspace), `${checkedName(name)}.json`);

/** A file of derived data, which may be deleted at any time. */
export const cacheFile = ({ dir }: Workspace, file: string): string => join(dir, '.cache', 'topictrail', file);

export const archiveFolder = ({ dir }: Workspace, name: string): string => join(dir, 'archive', checkedName(name));
