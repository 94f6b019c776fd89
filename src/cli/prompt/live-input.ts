import { styleText } from 'node:util';
import { createPrompt, isEnterKey, makeTheme, useEffect, useKeypress, usePrefix, useState } from '@inquirer/core';
import { InputError } from '../../system/errors.js';
import { hanging } from '../output.js';

export interface LiveQuestion {
  readonly message: string;
  readonly initial?: string;
  /** Shown until something is typed. */
  readonly hint: string;
  /** The answer in plain words. It throws an `InputError` for one that will not do. */
  readonly readBack: (answer: string) => string;
}

type LivePrompt = (question: LiveQuestion, streams: { output: NodeJS.WritableStream }) => Promise<string>;

function reading({ readBack }: LiveQuestion, text: string): { fit: boolean; words: string } {
  try {
    return { fit: true, words: readBack(text.trim()) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { fit: false, words: `${error.message}\n${error.advice ?? ''}` };
  }
}

/** A line of input that is checked and read back at every key. inquirer's own checks only on Enter. */
export const liveInput: LivePrompt = createPrompt<string, LiveQuestion>((question, done) => {
  const [text, setText] = useState(question.initial ?? '');
  const [stage, setStage] = useState<'typing' | 'refused' | 'done'>('typing');
  const prefix = usePrefix({ status: stage === 'done' ? 'done' : 'idle' });
  const { fit, words } = reading(question, text);

  useEffect((line) => line.write(question.initial ?? ''), []);
  useKeypress((key, line) => {
    if (stage === 'done') return;
    if (!isEnterKey(key)) {
      setText(line.line);
      setStage('typing');
    } else if (fit) {
      setStage('done');
      done(text.trim());
    } else {
      line.write(text);
      setStage('refused');
    }
  });

  const { style } = makeTheme();
  const asked = `${prefix} ${style.message(question.message, 'idle')}`;
  if (stage === 'done') return `${asked} ${style.answer(text)}\n${hanging('  ', words)}`;
  // Half a query is seldom valid, so a fault turns red only on Enter.
  const isBlank = text === '' && stage === 'typing';
  const colour = isBlank ? 'dim' : fit ? 'green' : stage === 'refused' ? 'red' : 'yellow';
  return [`${asked} ${text}`, styleText(colour, hanging('  ', isBlank ? question.hint : words))];
});
