import type { Command } from 'commander';
import { bundle } from '../../publish/bundle/bundle.js';
import { interruptibly } from '../interrupt.js';
import { say } from '../output.js';
import { everyFewSeconds } from '../pulse.js';
import { viewOf, type ViewFlags } from '../view-flags.js';
import { workspaceOf } from '../workspace.js';

type Flags = ViewFlags & { readonly out?: string; readonly evidence?: boolean };

export async function bundleCommand(name: string, flags: Flags, command: Command): Promise<void> {
  const { out = `${name}-bundle`, evidence } = flags;
  await interruptibly(`${out} was not written.`, (signal) =>
    bundle(workspaceOf(command), name, out, { evidence, view: viewOf(flags), signal, onProgress: everyFewSeconds() }),
  );
  say(`Wrote ${out}.`);
  if (evidence) say("The evidence holds other people's pages. Check that you may publish them before you deposit it.");
}
