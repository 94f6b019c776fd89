import type { Command } from 'commander';

export function addExchanging(_program: Command): void {}
