import { readdirSync, statSync } from 'node:fs';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { judgementsFiles } from '../workspace/judgements-file.js';
import type { Topic } from '../workspace/topic.js';
import type { Workspace } from '../workspace/workspace.js';

/** The files in a folder and all below it, or the file itself, as paths from `dir`. Hidden files are left out. */
export function filesUnder(dir: string, path: string): string[] {
  const stats = statSync(join(dir, path), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.isFile() ? [path] : [];
  const names = readdirSync(join(dir, path)).filter((name) => !name.startsWith('.'));
  return names.sort().flatMap((name) => filesUnder(dir, `${path}/${name}`));
}

/** The researcher's own files that a topic needs, as paths from the workspace, and those that lie outside it. */
export function filesOf(workspace: Workspace, { name, sources }: Topic): { inside: string[]; outside: string[] } {
  const { dir } = workspace;
  const inside = [`${name}.json`, ...judgementsFiles(workspace, name)].map((file) => `topics/${file}`);
  const outside: string[] = [];
  for (const written of sources.flatMap(({ files }) => (Array.isArray(files) ? (files as string[]) : []))) {
    const path = relative(dir, resolve(dir, written)).replaceAll(sep, '/');
    if (isAbsolute(written) || /^(?:\.\.(?:\/|$)|$)/.test(path)) outside.push(written);
    else inside.push(...filesUnder(dir, path));
  }
  return { inside: [...new Set(inside)], outside };
}
