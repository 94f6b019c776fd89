import type { Command } from 'commander';

export function addSearching(_program: Command): void {}
