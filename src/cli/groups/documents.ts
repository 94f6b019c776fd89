import type { Command } from 'commander';

export function addDocuments(_program: Command): void {}
