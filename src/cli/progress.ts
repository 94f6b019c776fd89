import { SingleBar } from 'cli-progress';
import { SECOND, formatDuration } from '../system/duration.js';
import { counted } from '../system/printable.js';
import { absenceIsEvidence, describeCost, type Search } from '../model/search.js';
import type { Counts, Progress, Spending } from '../rounds/progress.js';
import { behaviourInWords, reachInWords, shareInWords } from '../analysis/measures/drift/verification.js';
import { forgettingEstimateOf } from '../model/measurement.js';
import { isQuiet, say, warn } from './output.js';

/** How often a plain line is written where there is no terminal. */
const LINE_EVERY = 15 * SECOND;
/** The pace is measured over this long, since a round's last hosts are its slowest. */
const PACE_WINDOW = 30 * SECOND;

const SAMPLED = { top: 'its first results were read', answers: 'its questions were asked' } as const;

/** What was measured of an engine. The report counts pages, where this counts URLs. */
function describeMeasurement(search: Search): string[] {
  const { reach, probes } = search.measured ?? {};
  const { former = 0, absent = 0, found = 0, gone = 0 } = probes ?? {};
  const forgetting = forgettingEstimateOf(
    { could: former, did: gone, inDoubt: absent - found - gone },
    search.measured,
  );
  return [
    !search.exhaustive && behaviourInWords(search),
    reach && reachInWords(reach),
    forgetting && `It has forgotten ${shareInWords(forgetting)} of its ${counted(former, 'former result')}.`,
  ].flatMap((sentence) => sentence || []);
}

function describeSearch(search: Search): string {
  const { source, finished, problem, requests, cost, profile } = search;
  const price = cost ? `, ${describeCost(cost)}` : '';
  const spent = requests > 0 ? ` (${counted(requests, 'request')}${price})` : '';
  if (finished && profile.sample) return `${source}: ${SAMPLED[profile.sample]}${spent}.`;
  const searched = absenceIsEvidence(search) ? 'searched to its end' : 'searched';
  const outcome = `${source}: ${finished ? searched : 'unfinished'}${spent}. ${problem ?? ''}`.trim();
  return [outcome, ...describeMeasurement(search)].join('\n  ');
}

function describeEstimate({ source, planned, likely, most }: Extract<Progress, { kind: 'estimate' }>): string {
  const shown = ({ requests, cost }: Spending): string => `${counted(requests, 'request')} (${describeCost(cost)})`;
  const parts = [
    planned ? `its questions take about ${shown(planned)}` : likely && `its last whole search took ${shown(likely)}`,
    most && `its budget is ${shown(most)}`,
  ];
  return `${source} charges for requests: ${parts.filter(Boolean).join(', and ')}.`;
}

/** Returns the function that puts counts into words, with the time left at the recent pace. */
function countsInWords(): (counts: Counts) => string {
  let samples: { at: number; visited: number }[] = [];
  return ({ attempt, visited, total, matches, searching, searchRequests }) => {
    const at = performance.now();
    samples = [...samples.filter((past) => at - past.at < PACE_WINDOW && past.visited <= visited), { at, visited }];
    const [oldest = { at, visited }] = samples;
    const left = ((total - visited) * (at - oldest.at)) / (visited - oldest.visited);
    const parts = [
      `${visited.toLocaleString('en')} of ${counted(total, 'URL')}${attempt === 2 ? ' tried again' : ''}`,
      counted(matches, 'match', 'matches'),
    ];
    if (searching > 0) parts.push(`searching (${counted(searchRequests, 'request')})`);
    else if (left > 0 && Number.isFinite(left)) parts.push(`${formatDuration(left)} left`);
    return parts.join(', ');
  };
}

export interface ProgressDisplay {
  readonly show: (progress: Progress) => void;
  readonly stop: () => void;
}

/** Shows a topic's round on standard error: a bar on a terminal, and plain lines elsewhere. */
export function progressDisplay(topic: string): ProgressDisplay {
  const inWords = countsInWords();
  const bar =
    process.stderr.isTTY && process.env.TERM !== 'dumb' && !isQuiet()
      ? new SingleBar({
          format: '{bar} {words}',
          barsize: 16,
          barCompleteChar: '█',
          barIncompleteChar: '░',
          clearOnComplete: true,
          linewrap: true,
        })
      : undefined;
  let lastLine = performance.now();

  function showCounts(counts: Counts): void {
    const words = inWords(counts);
    if (bar) {
      const payload = { words };
      if (!bar.isActive) bar.start(1, 0, payload);
      bar.update(counts.visited / Math.max(counts.total, 1), payload);
    } else if (performance.now() - lastLine >= LINE_EVERY) {
      lastLine = performance.now();
      say(`${words}.`);
    }
  }

  const stop = (): void => bar?.stop();
  return {
    stop,
    show(progress) {
      if (progress.kind === 'counts') return showCounts(progress);
      stop();
      switch (progress.kind) {
        case 'started':
          return say(`${progress.resumed ? 'Continuing' : 'Starting'} round ${progress.label} of ${topic}.`);
        case 'estimate':
          return say(describeEstimate(progress));
        case 'searched':
          return (progress.search.finished ? say : warn)(describeSearch(progress.search));
        case 'warning':
          return warn(progress.message);
        case 'second-attempt': {
          const wait = progress.until - Date.now();
          return say(
            `Trying ${counted(progress.count, 'failure')} ` +
              `again${wait > SECOND ? ` within ${formatDuration(wait)}` : ''}.`,
          );
        }
      }
    },
  };
}
