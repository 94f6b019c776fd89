import { styleText } from 'node:util';
import { createPrompt, isEnterKey, makeTheme, useEffect, useKeypress, usePrefix, useState } from '@inquirer/core';
import { InputError } from '../../system/errors.js';
import { hanging, withAdvice } from '../output.js';

export interface LiveQuestion {
  readonly message: string;
  readonly initial?: string;
  /** Shown until something is typed. */
  readonly hint: string;
  /** The answer in plain words. It throws an `InputError` for one that is not valid. */
  readonly readBack: (answer: string) => string;
}

type LivePrompt = (question: LiveQuestion, streams: { output: NodeJS.WritableStream }) => Promise<string>;

function checked({ readBack }: LiveQuestion, text: string): { isValid: boolean; words: string } {
  try {
    return { isValid: true, words: readBack(text.trim()) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { isValid: false, words: withAdvice(error) };
  }
}

/** A line of input that is checked and read back at every key. inquirer's own input checks only on Enter. */
export const liveInput: LivePrompt = createPrompt<string, LiveQuestion>((question, done) => {
  const [text, setText] = useState(question.initial ?? '');
  const [stage, setStage] = useState<'typing' | 'refused' | 'done'>('typing');
  const prefix = usePrefix({ status: stage === 'done' ? 'done' : 'idle' });
  const { isValid, words } = checked(question, text);

  useEffect((line) => line.write(question.initial ?? ''), []);
  useKeypress((key, line) => {
    if (stage === 'done') return;
    if (!isEnterKey(key)) {
      setText(line.line);
      setStage('typing');
    } else if (isValid) {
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
  const typed = `${asked} ${text}`;
  if (text === '' && stage === 'typing') return [typed, styleText('dim', hanging('  ', question.hint))];
  // Half a query is seldom valid, so a fault turns red only on Enter.
  const faultColour = stage === 'refused' ? 'red' : 'yellow';
  return [typed, styleText(isValid ? 'green' : faultColour, hanging('  ', words))];
});
