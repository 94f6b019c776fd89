import { isIP } from 'node:net';
import type { Transporter } from 'nodemailer';
import { SECOND } from '../system/duration.js';
import { InputError, RunError, errorCode, errorMessage } from '../system/errors.js';
import { printable } from '../system/printable.js';
import { isMailAddress } from '../workspace/alerts.js';
import type { Environment } from '../system/secrets.js';
import { linesOf, type Alert, type ListedPage } from './alert.js';

export const MAIL = {
  server: 'TOPICTRAIL_SMTP_SERVER',
  user: 'TOPICTRAIL_SMTP_USER',
  password: 'TOPICTRAIL_SMTP_PASSWORD',
  from: 'TOPICTRAIL_MAIL_FROM',
} as const;

const SUSPECTS: Readonly<Record<string, readonly string[]>> = {
  EAUTH: [MAIL.user, MAIL.password],
  EENVELOPE: [MAIL.from, MAIL.user],
};

const PATIENCE = 20 * SECOND;

/** Reads `host`, `host:port` or `smtps://host:port`. It never repeats the text, which might hold a password. */
export function mailServerOf(env: Environment): { host: string; port: number; secure: boolean } {
  const text = env[MAIL.server];
  if (!text) throw new InputError('No mail server is named.', `Write ${MAIL.server}=smtp.example.org:587 in .env.`);
  const url = URL.parse(text.includes('://') ? text.trim() : `smtp://${text.trim()}`);
  if (!url?.hostname || !/^smtps?:$/.test(url.protocol) || url.username || url.pathname.length > 1) {
    throw new InputError(
      `${MAIL.server} is not the name of a mail server.`,
      `Write a host and a port, as in smtp.example.org:587. The login goes in ${MAIL.user} and ${MAIL.password}.`,
    );
  }
  const port = Number(url.port || (url.protocol === 'smtps:' ? 465 : 587));
  return { host: url.hostname.replace(/^\[|\]$/g, ''), port, secure: url.protocol === 'smtps:' || port === 465 };
}

const isThisMachine = (host: string): boolean =>
  host === 'localhost' || host === '::1' || (isIP(host) === 4 && host.startsWith('127.'));

async function withServer<T>(env: Environment, use: (transporter: Transporter) => Promise<T>): Promise<T> {
  const [server, user, pass] = [mailServerOf(env), env[MAIL.user], env[MAIL.password]];
  const local = isThisMachine(server.host);
  const { createTransport } = await import('nodemailer');
  const transporter = createTransport({
    ...server,
    auth: user ? { user, pass } : undefined,
    // A password never crosses a network in the clear. A relay on this machine seldom has a certificate that verifies.
    requireTLS: Boolean(user) && !local,
    tls: { rejectUnauthorized: !local },
    connectionTimeout: PATIENCE,
    greetingTimeout: PATIENCE,
    socketTimeout: PATIENCE,
  });
  try {
    return await use(transporter);
  } catch (error) {
    const suspects = SUSPECTS[errorCode(error) ?? ''] ?? [MAIL.server];
    throw new RunError(
      `The mail server ${server.host} failed: ${printable(errorMessage(error))}`,
      `Check ${suspects.join(' and ')} in .env.`,
    );
  } finally {
    transporter.close();
  }
}

const pageLine = ({ url, title, note }: ListedPage): string =>
  `${title ? `- ${title}\n  ` : '- '}${url}${note ? ` (${note})` : ''}`;

/** Connects and signs in, and sends nothing. */
export async function testMailServer(env: Environment): Promise<void> {
  await withServer(env, (transporter) => transporter.verify());
}

/** Sends an alert as plain text, in which nothing from the Web can be markup. */
export async function sendMail(alert: Alert, to: string, env: Environment): Promise<void> {
  const from = [env[MAIL.from], env[MAIL.user], to].find((address) => address && isMailAddress(address)) ?? to;
  const paragraphs = alert.sections.map((section) => [section.text, ...linesOf(section, Infinity, pageLine)]);
  await withServer(env, (transporter) =>
    transporter.sendMail({
      from: { name: 'topictrail', address: from },
      to: { name: '', address: to },
      subject: `[topictrail] ${printable(alert.subject)}`,
      text: `${paragraphs.map((lines) => lines.join('\n')).join('\n\n')}\n`,
      headers: { 'Auto-Submitted': 'auto-generated' },
    }),
  );
}
