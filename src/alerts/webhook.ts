import { SECOND } from '../system/duration.js';
import { InputError, RunError } from '../system/errors.js';
import { identify } from '../model/url.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Environment } from '../system/secrets.js';
import type { Alert } from './alert.js';
import { chatPayload } from './chat.js';

export const HEARTBEAT = 'TOPICTRAIL_HEARTBEAT';

const TIMEOUT = 15 * SECOND;

/** The address in a variable. Whoever has it can post, so no message repeats it. */
export function secretAddress(variable: string, env: Environment): URL {
  const address = identify(env[variable] ?? '');
  if (address) return new URL(address);
  const fault = env[variable] ? 'is not an http or https address' : 'is not set';
  throw new InputError(`${variable} ${fault}.`, `Write ${variable}=https://… in .env.`);
}

/** Posts `json` to the address in a variable, or gets that address if there is nothing to post. */
async function request(workspace: Workspace, variable: string, json?: object): Promise<void> {
  const url = secretAddress(variable, workspace.env).href;
  const { createServiceClient } = await import('../fetch/service.js');
  const client = createServiceClient(workspace);
  const reply = await client.send({ url, json, timeout: TIMEOUT }).finally(() => client.close());
  if ('status' in reply && reply.status >= 200 && reply.status < 300) return;
  const cause = 'status' in reply ? `the server answered ${reply.status}` : reply.failure;
  throw new RunError(`The address in ${variable} failed: ${cause}.`, 'Check it in .env. Redirects are not followed.');
}

export const postAlert = (alert: Alert, variable: string, workspace: Workspace): Promise<void> =>
  request(workspace, variable, chatPayload(alert));

/** Tells a monitoring service that this machine is still making its checks. */
export const pingHeartbeat = (workspace: Workspace): Promise<void> => request(workspace, HEARTBEAT);
