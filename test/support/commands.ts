import type { Command } from '@commander-js/extra-typings';
import { createProgram } from '../../src/cli/program.js';

const withDescendants = (command: Command): Command[] => [command, ...command.commands.flatMap(withDescendants)];

/** The program itself, then every command and subcommand. */
export const COMMANDS = withDescendants(createProgram());

export const pathOf = (command: Command): string =>
  command.parent ? `${pathOf(command.parent)} ${command.name()}` : 'topictrail';

export const operands = (command: Command) =>
  command.registeredArguments.map((operand) => {
    const name = `${operand.name().toUpperCase()}${operand.variadic ? '...' : ''}`;
    return operand.required ? name : `[${name}]`;
  });
