import type { Command } from 'commander';

export function addDynamics(_program: Command): void {}
