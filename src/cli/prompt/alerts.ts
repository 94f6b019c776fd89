import { InputError } from '../../model/errors.js';
import { identify } from '../../model/url.js';
import { DEFAULT_WEBHOOK, alertsSchema, isMailAddress } from '../../topic/alerts.js';
import { dotEnvLine } from '../../topic/dot-env.js';
import { MAIL, mailServerOf } from '../../unattended/alerts/mail.js';
import { HEARTBEAT } from '../../unattended/alerts/webhook.js';
import { testAlerts } from '../../unattended/doctor/alerts.js';
import { CONTACT } from '../../unattended/variables.js';
import { hanging } from '../layout.js';
import { checkedAddresses } from './answers.js';
import { confirm, introduce, secret, tell, text, tick } from './ask.js';
import { stringsIn, type Draft } from './draft.js';

async function askMailServer(draft: Draft): Promise<void> {
  const {
    settings,
    workspace: { env },
  } = draft;
  if (env[MAIL.server] && (await confirm(`Send through ${env[MAIL.server]}?`, true))) return;
  introduce(
    'Mail goes out through your own mail server. Its name is in your mail program, under "SMTP" or "outgoing".',
  );
  const server = await text(
    'Mail server, such as smtp.example.org:587:',
    env[MAIL.server],
    (typed) => typed && mailServerOf({ [MAIL.server]: typed }),
  );
  if (!server) return tell(`  No mail is sent until ${MAIL.server} is in .env.`);
  const user = await text('User name (or Enter if it needs none):', env[MAIL.user]);
  Object.assign(settings, { [MAIL.server]: server, [MAIL.user]: user });
  const password = user && (await secret('Password:', (typed) => dotEnvLine(MAIL.password, typed)));
  if (password) settings[MAIL.password] = password;
}

async function askMail(draft: Draft): Promise<string[]> {
  const contact = stringsIn(draft.workspace.env[CONTACT]).filter(isMailAddress);
  const initial = stringsIn(draft.within('alerts').email).join(', ') || contact[0];
  const addresses = checkedAddresses(await text('Write to:', initial, checkedAddresses));
  if (addresses.length > 0) await askMailServer(draft);
  return addresses;
}

async function askAddress(draft: Draft, variable: string, what: string): Promise<void> {
  const isSet = Boolean(draft.workspace.env[variable]);
  const typed = await secret(`The ${what}'s address (or Enter ${isSet ? 'to keep it' : 'for later'}):`, (address) => {
    if (address && !identify(address)) throw new InputError('Paste the whole address, from its https:// on.');
  });
  if (typed) draft.settings[variable] = typed;
}

export async function askAlerts(draft: Draft): Promise<void> {
  const { email, webhook } = draft.within('alerts');
  introduce(
    'After each round, topictrail can tell you what is new, changed or gone. It also tells you if a round fails.',
  );
  const ways = await tick('How shall it tell you?', [
    { name: 'by e-mail', short: 'e-mail', value: 'email', checked: stringsIn(email).length > 0 },
    {
      name: 'in Slack or Mattermost, through a webhook',
      short: 'webhook',
      value: 'webhook',
      checked: Boolean(webhook),
    },
    {
      name: 'by a heartbeat, which a monitoring service misses if this computer dies',
      short: 'heartbeat',
      value: 'heartbeat',
      description: 'One heartbeat serves all the topics in this folder.',
      checked: Boolean(draft.workspace.env[HEARTBEAT]),
    },
  ]);
  const addresses = ways.includes('email') ? await askMail(draft) : [];
  const variable = stringsIn(webhook).find((name) => name.startsWith(DEFAULT_WEBHOOK));
  if (ways.includes('webhook')) await askAddress(draft, variable ?? DEFAULT_WEBHOOK, 'webhook');
  if (ways.includes('heartbeat')) await askAddress(draft, HEARTBEAT, 'heartbeat');
  else if (draft.workspace.env[HEARTBEAT]) draft.settings[HEARTBEAT] = '';
  draft.setWithin('alerts', {
    email: addresses.length > 0 ? addresses : undefined,
    webhook: ways.includes('webhook') ? (variable ?? true) : undefined,
  });

  const alerts = alertsSchema.safeParse(draft.within('alerts')).data;
  if (!(alerts?.webhook || alerts?.email.length) || !(await confirm('Send a test now?', true))) return;
  const findings = await testAlerts(draft.workspace, { name: draft.name, alerts }, { sendTest: true });
  for (const finding of findings) tell(hanging('  ', finding.text));
  if (findings.some(({ level }) => level === 'problem') && (await confirm('Change the answers?', true)))
    await askAlerts(draft);
}
