import { InvalidArgumentError, Option, type CommandUnknownOpts, type OptionValues } from '@commander-js/extra-typings';
import { viewOptions, type OptionGroup, type View, type ViewOption } from '../analysis/view.js';
import { errorMessage } from '../system/errors.js';

function optionOf(option: ViewOption<unknown>): Option<string, undefined, undefined, unknown, false, unknown> {
  const flag = new Option(option.flag, option.help);
  if (option.choices) return flag.choices(option.choices);
  if (!option.parse) return flag;
  return flag.argParser((text, earlier: unknown) => {
    try {
      return option.parse?.(text, earlier);
    } catch (error) {
      throw new InvalidArgumentError(errorMessage(error));
    }
  });
}

function withGroup<C extends CommandUnknownOpts>(command: C, group: OptionGroup): C {
  for (const [, option] of viewOptions()) if (option.group === group) command.addOption(optionOf(option));
  return command;
}

/** The flags that say which part of a study to count, and how. */
export const withViewFlags = <C extends CommandUnknownOpts>(command: C): C => withGroup(command, 'counts');

/** The flags that tune the measures of dynamics. */
export const withDynamicsFlags = <C extends CommandUnknownOpts>(command: C): C => withGroup(command, 'dynamics');

/** Every flag of the view. */
export const withReportFlags = <C extends CommandUnknownOpts>(command: C): C =>
  withGroup(withDynamicsFlags(withViewFlags(command)), 'report');

/** The view that a command's parsed flags ask for. */
export function viewOf(flags: OptionValues): View {
  const entries = viewOptions().map(([name, option]) => {
    const flag = new Option(option.flag);
    const value = flags[flag.attributeName()];
    // Commander reads `--no-x` as `x: false`.
    return [name, flag.negate ? value === false || undefined : value];
  });
  return Object.fromEntries(entries) as View;
}
