import { existsSync } from 'node:fs';
import { InputError } from '../../system/errors.js';
import { checkedName, topicFile, type Workspace } from '../../workspace/workspace.js';
import { CONTACT } from '../../schedule/variables.js';
import { askAlerts } from './alerts.js';
import { Cancelled, choose, confirm, introduce, tell, text } from './ask.js';
import type { TopicDraft } from './draft.js';
import { canBill } from './prices.js';
import type { TopicFlags } from './flags.js';
import { askAboutPrivatePages, askContact, askQuery, askSchedule, askWatched } from './questions.js';
import { review } from './review.js';
import { askAboutAnswers, followTop } from './samples.js';
import { askKeys, askSources } from './sources.js';
import { showPreviews } from './preview.js';

export function askName(workspace: Workspace, { force }: TopicFlags): Promise<string> {
  introduce(`A new topic in ${workspace.dir}\nNothing is written until you save it. Ctrl-C leaves at any time.`);
  return text('A short name, such as open-access:', '', (name) => {
    if (name === '') throw new InputError('The name is used for its files, and in commands.');
    if (!force && existsSync(topicFile(workspace, checkedName(name)))) {
      throw new InputError(
        `There is already a topic "${name}".`,
        `Choose another name, or leave and type: topictrail edit ${name}`,
      );
    }
    checkedName(name);
  });
}

export async function confirmReplacing(name: string): Promise<void> {
  if (await confirm(`There is already a topic "${name}". Replace it?`, false)) return;
  throw new Cancelled('Nothing was written.', `To change the topic, type: topictrail edit ${name}`);
}

async function offerPreview(draft: TopicDraft, wanted: boolean | undefined): Promise<void> {
  const engines = draft.sources.filter((source) => draft.isEngine(source)).map((source) => draft.describe(source));
  if (wanted === false || engines.length === 0 || draft.text('query') === undefined) return;
  if (!wanted) {
    const isPaid = engines.some((engine) => engine && canBill(engine, draft.workspace.env));
    const charges = isPaid ? ' A paid engine charges for its requests.' : '';
    introduce(`A preview shows some results, and the likely size and cost of a round.${charges}`);
    if (!(await confirm('Preview the search?', true))) return;
  }
  for (;;) {
    const tooLarge = await showPreviews(draft);
    tell('');
    const change = await choose('Is this what you want?', [
      { name: 'Yes, go on', value: undefined },
      { name: 'Refine the query', value: askQuery, description: 'Once there is a round, the query cannot change.' },
      ...(tooLarge.length > 0
        ? [
            {
              name: `Follow only the first results of ${tooLarge.join(', ')}`,
              value: async () => followTop(draft, tooLarge),
            },
          ]
        : []),
      { name: 'Change the sources', value: askSources },
      ...(engines.some((engine) => engine?.key)
        ? [{ name: 'Change a key', value: () => askKeys(draft, { all: true }) }]
        : []),
    ]);
    if (!change) return;
    await change(draft);
  }
}

/** Asks each question about a new topic that no flag has answered. */
export async function interview(draft: TopicDraft, flags: TopicFlags): Promise<void> {
  if (flags.query === undefined) await askQuery(draft);
  await askAboutAnswers(draft);
  await (flags.source ? askKeys(draft) : askSources(draft, { isNew: true }));
  await offerPreview(draft, flags.trial);
  if (!flags.url && !flags.urlsFrom) await askWatched(draft);
  await askAboutPrivatePages(draft);
  if (flags.schedule === undefined) await askSchedule(draft, { isNew: true });
  if (!draft.workspace.env[CONTACT]) await askContact(draft);
  if (!flags.email && flags.webhook === undefined) await askAlerts(draft);
  await review(draft);
}
