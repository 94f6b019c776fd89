import type { Topic } from '../../workspace/topic.js';
import type { Workspace } from '../../workspace/workspace.js';
import { MAIL, mailServerOf, testMailServer } from '../../alerts/mail.js';
import { testAlert } from '../../alerts/notices.js';
import { deliver, recipientsOf, type Recipient } from '../../alerts/outbox.js';
import { secretAddress } from '../../alerts/webhook.js';
import { explain } from '../../system/secrets.js';
import { note, ok, problem, warning, type Diagnosis } from '../../schedule/diagnosis.js';

export interface AlertTestOptions {
  readonly offline?: boolean;
  /** Send each recipient a message. */
  readonly sendTest?: boolean;
}

async function testRecipient(
  workspace: Workspace,
  topic: string,
  recipient: Recipient,
  options: AlertTestOptions,
): Promise<Diagnosis> {
  const { env } = workspace;
  const { by, to } = recipient;
  if (options.sendTest) {
    await deliver(testAlert(topic), recipient, workspace);
    return ok(`A test alert was sent to ${by === 'email' ? to : 'the webhook'}.`);
  }
  if (by === 'webhook') return note(`${to} is an address on ${secretAddress(to, env).host}. --send-test posts to it.`);
  const { host } = mailServerOf(env);
  if (options.offline) return note(`The mail server ${host} was not tested.`);
  await testMailServer(env);
  return ok(
    `The mail server ${host} ${env[MAIL.user] ? 'accepts the login' : 'answers'}. --send-test sends a message.`,
  );
}

/** Whether a topic's alerts can be delivered. */
export async function testAlerts(
  workspace: Workspace,
  topic: Pick<Topic, 'name' | 'schedule' | 'alerts'>,
  options: AlertTestOptions,
): Promise<Diagnosis[]> {
  const recipients = recipientsOf(topic.alerts);
  if (recipients.length === 0 && topic.schedule !== undefined) {
    return [warning(`Nobody is told if a round fails. Add an address with "topictrail edit ${topic.name}".`)];
  }
  const firstMail = recipients.find(({ by }) => by === 'email');
  const tested = recipients.filter((each) => options.sendTest || each.by === 'webhook' || each === firstMail);
  return Promise.all(
    tested.map((each) =>
      testRecipient(workspace, topic.name, each, options).catch((error: unknown) =>
        problem(explain(error, workspace.env)),
      ),
    ),
  );
}
