import { TopictrailError, errorMessage } from '../system/errors.js';
import type { Environment } from '../workspace/workspace.js';

const SECRET = /_(KEY|TOKEN|PASSWORD)$|^TOPICTRAIL_(WEBHOOK|HEARTBEAT)/;

/** Text that is fit for a log or an alert, even if a server has echoed a secret in it. */
export const withoutSecrets = (text: string, env: Environment): string =>
  Object.entries(env).reduce(
    (rest, [name, value = '']) => (SECRET.test(name) && value.length > 5 ? rest.replaceAll(value, `$${name}`) : rest),
    text,
  );

/** An error with its advice, and no secret. */
export function explain(error: unknown, env: Environment): string {
  const advice = error instanceof TopictrailError && error.advice ? `\n${error.advice}` : '';
  return withoutSecrets(errorMessage(error) + advice, env);
}
