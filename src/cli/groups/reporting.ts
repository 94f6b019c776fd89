import type { Command } from 'commander';

export function addReporting(_program: Command): void {}
