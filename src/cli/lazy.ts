type Action = (...args: never[]) => unknown;

/** An action that is loaded only when its command runs, so that `--help` is instant. */
export const lazy =
  <Name extends string>(load: () => Promise<Record<NoInfer<Name>, Action>>, name: Name) =>
  async (...args: unknown[]): Promise<void> => {
    await (await load())[name](...(args as never[]));
  };
