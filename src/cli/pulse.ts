import { SECOND } from '../system/duration.js';
import { say } from './output.js';

/** Says how a long job is going, no more than once in five seconds. A short job says nothing. */
export function everyFewSeconds(): (text: string) => void {
  let last = performance.now();
  return (text) => {
    if (performance.now() - last < 5 * SECOND) return;
    last = performance.now();
    say(text);
  };
}
