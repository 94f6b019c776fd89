import { InputError } from '../../system/errors.js';
import { identify } from '../../model/url.js';
import { DEFAULT_WEBHOOK, alertsSchema, isMailAddress, isWebhookVariable } from '../../workspace/alerts.js';
import { dotEnvLine } from '../../workspace/dot-env.js';
import { validTopics } from '../../workspace/topic-file.js';
import { MAIL, mailServerOf } from '../../alerts/mail.js';
import { recipientsOf } from '../../alerts/outbox.js';
import { HEARTBEAT } from '../../alerts/webhook.js';
import { testAlerts } from '../../health/doctor/alerts.js';
import { CONTACT } from '../../schedule/variables.js';
import { hanging } from '../output.js';
import { checkedAddresses } from './answers.js';
import { confirm, introduce, secret, tell, text, tick } from './ask.js';
import { stringsIn, type TopicDraft } from './draft.js';

async function askMailServer(draft: TopicDraft): Promise<void> {
  const { settings } = draft;
  const { env } = draft.workspace;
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

async function askMail(draft: TopicDraft): Promise<string[]> {
  const contact = stringsIn(draft.workspace.env[CONTACT]).filter(isMailAddress);
  const initial = stringsIn(draft.within('alerts').email).join(', ') || contact[0];
  const addresses = checkedAddresses(await text('Write to:', initial, checkedAddresses));
  if (addresses.length > 0) await askMailServer(draft);
  return addresses;
}

const askAddress = (what: string, isSet: boolean): Promise<string> =>
  secret(`The ${what}'s address (or Enter ${isSet ? 'for the one in .env' : 'for later'}):`, (address) => {
    if (address && !identify(address)) throw new InputError('Paste the whole address, from its https:// on.');
  });

/** Returns the topic's `webhook`. A new address gets a variable of its own if another topic posts to the old one. */
async function askWebhook(draft: TopicDraft): Promise<string | true> {
  const { workspace, name } = draft;
  let variable = stringsIn(draft.within('alerts').webhook).find(isWebhookVariable) ?? DEFAULT_WEBHOOK;
  const before = workspace.env[variable];
  const typed = await askAddress('webhook', Boolean(before));
  const others = validTopics(workspace).flatMap((topic) => (topic.name === name ? [] : recipientsOf(topic.alerts)));
  const isTaken = (candidate: string): boolean => others.some(({ to }) => to === candidate);
  if (typed && before && typed !== before)
    for (let n = 2; isTaken(variable); n += 1) variable = `${DEFAULT_WEBHOOK}_${n}`;
  if (typed) draft.settings[variable] = typed;
  return variable === DEFAULT_WEBHOOK || variable;
}

async function askHeartbeat({ settings, workspace }: TopicDraft, isWanted: boolean): Promise<void> {
  const before = workspace.env[HEARTBEAT] ?? '';
  const address = isWanted ? (await askAddress('heartbeat', before !== '')) || before : '';
  if (address !== before) settings[HEARTBEAT] = address;
}

export async function askAlerts(draft: TopicDraft): Promise<void> {
  const { email, webhook } = draft.within('alerts');
  introduce(
    'After each round, topictrail can tell you what is new, changed or gone. It also tells you if a round fails.',
  );
  const ways = await tick('How should it tell you?', [
    { name: 'by e-mail', short: 'e-mail', value: 'email', checked: stringsIn(email).length > 0 },
    {
      name: 'in Slack or Mattermost, through a webhook',
      short: 'webhook',
      value: 'webhook',
      checked: Boolean(webhook),
    },
    {
      name: 'by a heartbeat, so that a monitoring service notices if this computer stops',
      short: 'heartbeat',
      value: 'heartbeat',
      description: 'One heartbeat serves all the topics in this folder.',
      checked: Boolean(draft.workspace.env[HEARTBEAT]),
    },
  ]);
  const addresses = ways.includes('email') ? await askMail(draft) : [];
  const hook = ways.includes('webhook') ? await askWebhook(draft) : undefined;
  await askHeartbeat(draft, ways.includes('heartbeat'));
  draft.setWithin('alerts', { email: addresses.length > 0 ? addresses : undefined, webhook: hook });

  const alerts = alertsSchema.safeParse(draft.within('alerts')).data;
  if (!(alerts?.webhook || alerts?.email.length) || !(await confirm('Send a test now?', true))) return;
  const diagnoses = await testAlerts(draft.workspace, { name: draft.name, alerts }, { sendTest: true });
  for (const diagnosis of diagnoses) tell(hanging('  ', diagnosis.text));
  if (diagnoses.some(({ level }) => level === 'problem') && (await confirm('Change the answers?', true)))
    await askAlerts(draft);
}
