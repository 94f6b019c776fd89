import type { Command } from '@commander-js/extra-typings';
import type { Workspace } from '../workspace/workspace.js';

/** The root command, with the flags that every command accepts. */
export type Program = Command<[], { dir?: string; quiet?: true }>;

/** The workspace that `--dir` names, or the current folder. */
export async function workspaceOf(program: Program): Promise<Workspace> {
  const { workspaceAt } = await import('../workspace/workspace.js');
  return workspaceAt(program.opts().dir ?? '.');
}

/** The end of a command's help: `examples('run bees')`. */
export function examples(...commands: string[]): string {
  const heading = commands.length > 1 ? 'Examples:' : 'Example:';
  return ['', heading, ...commands.map((line) => `  topictrail ${line}`)].join('\n');
}
