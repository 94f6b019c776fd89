/** The end of a command's help: `examples('run bees')`. */
export const examples = (...commands: string[]): string =>
  `\n${commands.length > 1 ? 'Examples' : 'Example'}:\n${commands.map((line) => `  topictrail ${line}`).join('\n')}`;
