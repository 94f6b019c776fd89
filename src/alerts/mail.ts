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

/** By nodemailer's error code. */
const VARIABLES_TO_CHECK: Readonly<Record<string, readonly string[]>> = {
  EAUTH: [MAIL.user, MAIL.password],
  EENVELOPE: [MAIL.from, MAIL.user],
};

const SMTPS_PORT = 465;
const SUBMISSION_PORT = 587;
const TIMEOUT = 20 * SECOND;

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
  const isSmtps = url.protocol === 'smtps:';
  const port = Number(url.port || (isSmtps ? SMTPS_PORT : SUBMISSION_PORT));
  return { host: url.hostname.replace(/^\[|\]$/g, ''), port, secure: isSmtps || port === SMTPS_PORT };
}

const isThisMachine = (host: string): boolean =>
  host === 'localhost' || host === '::1' || (isIP(host) === 4 && host.startsWith('127.'));

async function withServer<T>(env: Environment, use: (transporter: Transporter) => Promise<T>): Promise<T> {
  const server = mailServerOf(env);
  const user = env[MAIL.user];
  const local = isThisMachine(server.host);
  const { createTransport } = await import('nodemailer');
  const transporter = createTransport({
    ...server,
    auth: user ? { user, pass: env[MAIL.password] } : undefined,
    // A password is never sent over a network unencrypted. A relay on this machine seldom has a valid certificate.
    requireTLS: Boolean(user) && !local,
    tls: { rejectUnauthorized: !local },
    connectionTimeout: TIMEOUT,
    greetingTimeout: TIMEOUT,
    socketTimeout: TIMEOUT,
  });
  try {
    return await use(transporter);
  } catch (error) {
    const variables = VARIABLES_TO_CHECK[errorCode(error) ?? ''] ?? [MAIL.server];
    throw new RunError(
      `The mail server ${server.host} failed: ${printable(errorMessage(error))}`,
      `Check ${variables.join(' and ')} in .env.`,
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
