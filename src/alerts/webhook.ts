import { unescape } from 'node:querystring';
import { SECOND } from '../system/duration.js';
import { InputError, RunError } from '../system/errors.js';
import { FAILURES } from '../model/failures.js';
import { identify } from '../model/url.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Environment } from '../system/secrets.js';
import type { Alert } from './alert.js';
import { chatPayload } from './chat.js';

export const HEARTBEAT = 'TOPICTRAIL_HEARTBEAT';

/** The address in a variable. Whoever has it can post, so no message repeats it. */
export function secretAddress(variable: string, env: Environment): URL {
  const address = identify(env[variable] ?? '');
  if (address) return new URL(address);
  const fault = env[variable] ? 'is not an http or https address' : 'is not set';
  throw new InputError(`${variable} ${fault}.`, `Write ${variable}=https://… in .env.`);
}

async function call({ env, clock }: Workspace, variable: string, json?: object): Promise<void> {
  const url = secretAddress(variable, env);
  const headers: Record<string, string> = json ? { 'Content-Type': 'application/json' } : {};
  if (url.username) {
    headers.Authorization = `Basic ${Buffer.from(unescape(`${url.username}:${url.password}`)).toString('base64')}`;
    url.username = url.password = '';
  }
  const { createHttpClient } = await import('../fetch/client.js');
  const client = createHttpClient({ env, clock });
  const reply = await client
    .send({
      url: url.href,
      method: json ? 'POST' : 'GET',
      headers,
      body: json && JSON.stringify(json),
      timeout: 15 * SECOND,
      maxBytes: 100_000,
      // The user chose the address, and a Mattermost server is often on the intranet.
      allowPrivate: true,
    })
    .finally(() => client.close());
  if (!('reason' in reply) && reply.status >= 200 && reply.status < 300) return;
  const cause = 'reason' in reply ? FAILURES[reply.reason].meaning : `The server answered ${reply.status}.`;
  throw new RunError(`The address in ${variable} failed. ${cause}`, 'Check it in .env. Redirects are not followed.');
}

export const postAlert = (alert: Alert, variable: string, workspace: Workspace): Promise<void> =>
  call(workspace, variable, chatPayload(alert));

/** Tells a monitoring service that this machine is alive and calling. */
export const pingHeartbeat = (workspace: Workspace): Promise<void> => call(workspace, HEARTBEAT);
