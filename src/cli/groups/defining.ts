import type { Command } from 'commander';

export function addDefining(_program: Command): void {}
