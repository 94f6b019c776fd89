import { DAY } from '../system/duration.js';
import { DEFAULT_WEBHOOK, type AlertSettings } from '../workspace/alerts.js';
import type { Workspace } from '../workspace/workspace.js';
import { explain } from '../system/secrets.js';
import type { Alert } from './alert.js';
import { sendMail } from './mail.js';
import { postAlert } from './webhook.js';

/** `to` is an e-mail address, or the name of the variable that holds a webhook's address. */
export interface Recipient {
  readonly by: 'email' | 'webhook';
  readonly to: string;
}

/** An alert on its way to one recipient. */
export interface Delivery extends Recipient {
  readonly alert: Alert;
  readonly since: number;
  /** Why the last try failed. */
  readonly problem?: string;
}

const MOST_KEPT = 100;
const KEPT_FOR = 30 * DAY;

export function recipientsOf(settings: AlertSettings | undefined): Recipient[] {
  const { email = [], webhook = false } = settings ?? {};
  const mail = [...new Set(email)].map((to): Recipient => ({ by: 'email', to }));
  return webhook ? [...mail, { by: 'webhook', to: webhook === true ? DEFAULT_WEBHOOK : webhook }] : mail;
}

export const deliver = (alert: Alert, { by, to }: Recipient, workspace: Workspace): Promise<void> =>
  by === 'email' ? sendMail(alert, to, workspace.env) : postAlert(alert, to, workspace);

/** The deliveries still worth trying: recent, and to someone who is still to be told. */
export const stillWanted = (outbox: readonly Delivery[], recipients: readonly Recipient[], now: number): Delivery[] =>
  outbox
    .filter(({ to, since }) => now - since < KEPT_FOR && recipients.some((each) => each.to === to))
    .slice(-MOST_KEPT);

/**
 * Tries each delivery in order, and yields it with its problem, if any. After a failure, that recipient's other alerts
 * wait.
 */
export async function* tryEach(
  outbox: readonly Delivery[],
  workspace: Workspace,
): AsyncIterable<{ delivery: Delivery; problem?: string }> {
  const failing = new Set<string>();
  for (const delivery of outbox) {
    if (failing.has(delivery.to)) continue;
    const problem = await deliver(delivery.alert, delivery, workspace).then(
      () => undefined,
      (error: unknown) => explain(error, workspace.env),
    );
    if (problem !== undefined) failing.add(delivery.to);
    yield { delivery, problem };
  }
}
