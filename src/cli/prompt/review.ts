import { InputError } from '../../system/errors.js';
import { nearest } from '../../system/nearest.js';
import { parseJson } from '../../workspace/faults.js';
import { topicSchema } from '../../workspace/schema.js';
import type { WrittenTopic } from '../../workspace/topic-file.js';
import { hanging, withAdvice } from '../output.js';
import { askAlerts } from './alerts.js';
import { Cancelled, choose, confirm, inEditor, tell, text, type Choice } from './ask.js';
import { isRecord, type TopicDraft } from './draft.js';
import { askAboutPrivatePages, askContact, askQuery, askSchedule, askWatched } from './questions.js';
import { askKeys, askSources, askToRename } from './sources.js';
import { cautionsOf, summaryOf } from './summary.js';
import { showPreviews } from './preview.js';

function topicIn(typed: string): WrittenTopic {
  const value = parseJson(typed, 'The topic');
  if (isRecord(value)) return value;
  throw new InputError('A topic is a set of keys in curly brackets.');
}

/** Lets the user fix a topic's text in their own editor, until it is JSON. */
export const editAsText = async (initial: string): Promise<WrittenTopic> =>
  topicIn(await inEditor('The whole topic:', initial, topicIn));

/** Offers to fix each mistyped key. */
export async function fixMistypedKeys({ written, workspace }: TopicDraft): Promise<void> {
  const known = Object.keys(topicSchema(workspace.engines).shape);
  for (const key of Object.keys(written).filter((each) => !known.includes(each))) {
    const meant = nearest(
      key,
      known.filter((each) => !(each in written)),
    );
    const offer = meant ? `Rename it "${meant}"?` : 'Remove it?';
    if (!(await confirm(`There is no key ${JSON.stringify(key)}. ${offer}`, Boolean(meant)))) continue;
    if (meant) written[meant] = written[key];
    written[key] = undefined;
  }
}

type Step = (draft: TopicDraft) => Promise<unknown>;

const thenAboutPrivatePages =
  (step: Step): Step =>
  (draft) =>
    step(draft).then(() => askAboutPrivatePages(draft));

async function askDescription(draft: TopicDraft): Promise<void> {
  draft.written.description = (await text('A note for the report:', draft.text('description'))) || undefined;
}

async function askWhole(draft: TopicDraft): Promise<void> {
  draft.written = await editAsText(`${JSON.stringify(draft.whole(), null, 2)}\n`);
}

function changesTo(draft: TopicDraft, isValid: boolean): Choice<Step>[] {
  const sources = draft.sources.map((source) => draft.describe(source));
  const offers: [string, Step, boolean][] = [
    ['Change the query', askQuery, draft.rounds.length === 0 || !isValid],
    ['Change the sources', thenAboutPrivatePages(askSources), true],
    ['Rename a source', askToRename, sources.length > 0],
    ['Change a key', (same) => askKeys(same, { all: true }), sources.some((source) => source?.key)],
    ['Change the pages to watch', thenAboutPrivatePages(askWatched), true],
    ['Change the schedule', askSchedule, true],
    ['Change the contact address', askContact, true],
    ['Change the alerts', askAlerts, true],
    ['Change the note for the report', askDescription, true],
    ['Preview the search', showPreviews, isValid && draft.sources.some((source) => draft.isEngine(source))],
    ['Edit the whole topic as text', askWhole, true],
  ];
  return offers.flatMap(([name, value, applies]) => (applies ? { name, value } : []));
}

/** Shows the draft, or what is wrong with it, and says whether it could be saved. */
function show(draft: TopicDraft): boolean {
  try {
    const topic = draft.topic();
    const cautions = cautionsOf(topic, draft).map((caution) => hanging('  ! ', caution));
    tell(['', summaryOf(topic, draft), ...cautions, ''].join('\n'));
    return true;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    tell(`\n${hanging('  ', withAdvice(error))}\n`);
    return false;
  }
}

/** Lets the user change the draft until they choose to save it. Throws `Cancelled` if they leave. */
export async function review(draft: TopicDraft): Promise<void> {
  for (;;) {
    const isValid = show(draft);
    const next = await choose<Step | 'save' | 'leave'>('What now?', [
      ...(isValid ? [{ name: 'Save the topic', value: 'save' as const }] : []),
      ...changesTo(draft, isValid),
      { name: 'Leave without saving', value: 'leave' },
    ]);
    if (next === 'save') return;
    if (next === 'leave') throw new Cancelled('Nothing was written.');
    await next(draft);
  }
}
