import type { Command } from 'commander';

export function addCollecting(_program: Command): void {}
