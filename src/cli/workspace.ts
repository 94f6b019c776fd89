import type { Command } from 'commander';
import { workspaceAt, type Workspace } from '../workspace/workspace.js';

/** The workspace that `--dir` names, or the current folder. */
export const workspaceOf = (command: Command): Workspace =>
  workspaceAt(command.optsWithGlobals<{ dir?: string }>().dir ?? '.');
