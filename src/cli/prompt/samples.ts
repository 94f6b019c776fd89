import { InputError } from '../../system/errors.js';
import { introduce, tell, text } from './ask.js';
import { nameOf, type TopicDraft, type WrittenSource } from './draft.js';

/** How many results are suggested for a topic that is too large to read to its end. */
const SUGGESTED_TOP = 100;

export const needsQuestions = (draft: TopicDraft, source: WrittenSource): boolean =>
  draft.describe(source)?.needsQuestions === true;

const givesList = (draft: TopicDraft, source: WrittenSource): boolean =>
  draft.isEngine(source) && !needsQuestions(draft, source) && source.questions === undefined;

function change(draft: TopicDraft, applies: (source: WrittenSource) => boolean, settings: WrittenSource): void {
  draft.sources = draft.sources.map((source) => (applies(source) ? { ...source, ...settings } : source));
}

export type SampleFlags = {
  readonly top?: string;
  readonly model?: string;
  readonly question?: readonly string[];
};

export function applySampleFlags(draft: TopicDraft, { top, model, question }: SampleFlags): void {
  if (top !== undefined) {
    if (!/^([1-9]\d*|none)$/.test(top))
      throw new InputError(`--top ${top} is not a number of results.`, 'Write --top 100, or --top none.');
    if (!draft.sources.some((source) => givesList(draft, source))) {
      throw new InputError('--top is for a search engine, and the topic has none.', 'Add one with --source.');
    }
    change(draft, (source) => givesList(draft, source), { top: top === 'none' ? undefined : Number(top) });
  }
  const answering = draft.sources.filter((source) => needsQuestions(draft, source));
  if ((model ?? question) !== undefined && answering.length === 0) {
    throw new InputError(
      '--model and --question are for an answer engine, and the topic has none.',
      'Add one, as with --source openai.',
    );
  }
  // Each vendor has its own models, so a second engine does not take the model of the first.
  const unnamed = answering.filter((source) => source.model === undefined);
  const named = unnamed.length > 0 ? unnamed : answering;
  if (model !== undefined && named.length > 1) {
    throw new InputError(
      '--model could be for more than one answer engine.',
      'Add them one at a time, with "topictrail edit NAME --add-source".',
    );
  }
  if (model !== undefined) change(draft, (source) => named.includes(source), { model });
  if (question) change(draft, (source) => needsQuestions(draft, source), { questions: [...new Set(question)] });
}

/** Asks for whatever an answer engine still lacks. One that is given no model or question is left out. */
export async function askAboutAnswers(draft: TopicDraft): Promise<void> {
  for (const source of draft.sources.filter((each) => needsQuestions(draft, each) && !(each.model && each.questions))) {
    const name = nameOf(source);
    introduce(
      `${name} is put the same questions in every round, each several times. The pages that it cites are followed.`,
    );
    const model = source.model ?? (await text('The model, as its vendor names it:'));
    const questions = model ? (source.questions ?? (await askQuestions())) : undefined;
    if (questions) change(draft, (each) => each === source, { model, questions });
    else {
      tell(`  With no ${model ? 'question' : 'model'}, ${name} is left out.`);
      draft.sources = draft.sources.filter((each) => each !== source);
    }
  }
}

async function askQuestions(): Promise<string[] | undefined> {
  const questions = new Set<string>();
  for (;;) {
    const question = await text(questions.size === 0 ? 'A question:' : 'Another question, or Enter to go on:');
    if (!question) return questions.size > 0 ? [...questions] : undefined;
    questions.add(question);
  }
}

/** Has these sources read only the top of their rankings. */
export function followTop(draft: TopicDraft, names: readonly string[]): void {
  draft.sources = draft.sources.map((source) => {
    const cap = Number(source.cap ?? draft.describe(source)?.cap ?? Infinity);
    return names.includes(nameOf(source)) ? { ...source, top: Math.min(SUGGESTED_TOP, cap) } : source;
  });
}
