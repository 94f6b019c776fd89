import { execFile } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, vi } from 'vitest';
import { BIN } from './cli.js';

/** The built command on a pseudo-terminal of 80 by 24, in a tmux server of its own and with only this environment. */
export async function terminal(dir: string, env: Record<string, string>, ...args: string[]) {
  const socket = join(tmpdir(), `topictrail-tmux-${crypto.randomUUID().slice(0, 8)}`);
  const tmux = async (...words: string[]) =>
    (await promisify(execFile)('tmux', ['-u', '-f', '/dev/null', '-S', socket, ...words])).stdout;
  const settings = Object.entries({ LANG: 'C.UTF-8', TERM: 'xterm', ...env }).map((pair) => pair.join('='));
  const shell = ['sh', '-c', '"$@"; echo "exit $?"; read _', 'sh', 'env', '-i', ...settings];
  await tmux('new-session', '-d', '-x', '80', '-y', '24', '-c', dir, ...shell, process.execPath, BIN, ...args);
  onTestFinished(async () => {
    await tmux('kill-server');
  });

  const screen = () => tmux('capture-pane', '-p', '-J', '-S', '-');
  const shows = (text: string | RegExp) =>
    vi.waitFor(async () => expect(await screen()).toMatch(text), { timeout: 90_000, interval: 100 });
  const press = (...keys: string[]) => tmux('send-keys', ...keys);
  const type = (text: string) => tmux('send-keys', '-l', '--', text);

  /** Waits for a question that is still open, types any text, and presses these keys and Enter. */
  async function answer(question: string, text = '', ...keys: string[]) {
    await shows(`? ${question}`);
    if (text) await type(text);
    await press(...keys, 'Enter');
  }

  async function pick(question: string, choice: string) {
    await shows(`? ${question}`);
    await shows(`❯ `);
    const lines = (await screen()).split(`? ${question}`).at(-1)!.split('\n');
    const steps =
      lines.findIndex((line) => line.slice(2).startsWith(choice)) - lines.findIndex((line) => line.startsWith('❯'));
    await press(...Array(Math.abs(steps)).fill(steps < 0 ? 'Up' : 'Down'), 'Enter');
    await shows(`${question} ${choice}`);
  }

  return { screen, shows, press, type, answer, pick };
}
