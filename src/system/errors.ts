// This folder holds what any program needs and knows nothing of the method: errors, the clock, durations, whole
// files, users' text, secrets, and text that is safe to print. Each file stands alone.

/** A fault that the user can fix. The command line prints it without a stack trace. */
export class TopictrailError extends Error {
  /** What to do about it. */
  readonly advice: string | undefined;

  constructor(message: string, advice?: string, options?: ErrorOptions) {
    super(message, options);
    this.name = new.target.name;
    this.advice = advice;
  }
}

/** A bad flag, topic, query or input file. Nothing was changed. */
export class InputError extends TopictrailError {}

/** The work cannot go on. What was already stored is safe. */
export class RunError extends TopictrailError {}

/** Another process is writing to the topic's archive. */
export class BusyError extends RunError {}

export const errorMessage = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Node's or SQLite's code for an error, such as `ENOENT`. */
export const errorCode = (error: unknown): string | undefined =>
  error instanceof Object && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
