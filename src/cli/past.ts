// What `backfill` and `copies` show while they work with web archives.
import type { PastProgress } from '../rounds/past/past-work.js';
import { HOUR, MINUTE, SECOND, formatDuration } from '../system/duration.js';
import { counted } from '../system/printable.js';
import { everyFewSeconds, say, warn } from './output.js';

export const RESUME_ADVICE = 'Nothing is lost. Run the same command again, and it goes on from here.';

/** A shorter pause is not worth a line. */
const NOTABLE_PAUSE = 5 * SECOND;

const STEPS = { index: 'Looked up', copies: 'Looked for copies of', saves: 'Checked and saved' } as const;

const outOf = ({ done, total }: { done: number; total: number }): string =>
  `${done.toLocaleString('en')} of ${counted(total, 'URL')}`;

/** `adviceIfLong` follows the estimate when that is over an hour. */
export function pastProgressDisplay(adviceIfLong = ''): (progress: PastProgress) => void {
  const sayNowAndThen = everyFewSeconds();
  return (progress) => {
    switch (progress.kind) {
      case 'warning':
        return warn(progress.message);
      case 'searching':
        return say(`Searching ${progress.source} for ${progress.round}.`);
      case 'listing':
        if (progress.captures === 0) return say(`Listing the captures of ${progress.host}.`);
        return sayNowAndThen(`Listed ${counted(progress.captures, 'capture')} of ${progress.host}`);
      case 'estimate': {
        const { urls, requests, time } = progress;
        const duration = time < MINUTE ? 'under a minute' : `about ${formatDuration(time)}`;
        if (requests === 0) return undefined;
        say(`For ${counted(urls, 'URL')}, this is likely to take ${counted(requests, 'request')} and ${duration}.`);
        return time > HOUR ? say(`You can stop at any time and go on later. ${adviceIfLong}`.trim()) : undefined;
      }
      case 'counts':
        return sayNowAndThen(`${STEPS[progress.step]} ${outOf(progress)}`);
      case 'judging':
        return sayNowAndThen(`Round ${progress.round}: judged ${outOf(progress)}`);
      case 'paused':
        if (progress.time < NOTABLE_PAUSE) return undefined;
        return say(`${progress.webArchive} asks for a pause of ${formatDuration(progress.time)}.`);
    }
  };
}
