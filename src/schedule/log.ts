import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MINUTE } from '../system/duration.js';
import { counted, printable } from '../system/printable.js';
import type { Progress, RoundSummary } from '../rounds/progress.js';
import { archiveFolder, type Workspace } from '../workspace/workspace.js';
import { describeCost } from '../model/search.js';
import { withoutSecrets } from '../system/secrets.js';

/** A label may hold any character. The prefix avoids the file names that Windows reserves, such as "con". */
export const logFile = (workspace: Workspace, name: string, label: string | undefined): string =>
  join(
    archiveFolder(workspace, name),
    'logs',
    label === undefined ? 'between-rounds.log' : `round-${label.replace(/[^\p{L}\p{N}._-]/gu, '_')}.log`,
  );

/** A topic's logs: one for each round, to which every run adds, and one for what happens between rounds. */
export class Log {
  /** The round whose log is being written. */
  round: string | undefined;
  private countedAt = 0;

  constructor(
    private readonly workspace: Workspace,
    private readonly name: string,
  ) {}

  /** Whether a round has begun. */
  get hasRound(): boolean {
    return this.round !== undefined;
  }

  write(text: string, label = this.round): void {
    const { clock, env } = this.workspace;
    const file = logFile(this.workspace, this.name, label);
    try {
      mkdirSync(dirname(file), { recursive: true });
      appendFileSync(file, `${new Date(clock.now()).toISOString()} ${printable(withoutSecrets(text, env))}\n`);
    } catch {
      // A log that cannot be written must not stop the round. If the disk is at fault, the archive reports it.
    }
  }

  progress(progress: Progress): void {
    const now = this.workspace.clock.now();
    if (progress.kind === 'counts' && now - this.countedAt < MINUTE) return;
    if (progress.kind === 'counts' || progress.kind === 'started') this.countedAt = now;
    if (progress.kind === 'started') this.round = progress.label;
    this.write(lineFor(progress));
  }

  stored({ outcomes }: RoundSummary): void {
    const counts = Object.entries(outcomes).map(([outcome, count]) => `${count} ${outcome}`);
    this.write(`Stored: ${counts.join(', ')}.`);
  }
}

function lineFor(progress: Progress): string {
  switch (progress.kind) {
    case 'started':
      return `Round ${progress.label} ${progress.resumed ? 'continues' : 'begins'}.`;
    case 'estimate':
      return `${progress.source}: metered, with a budget of ${progress.most?.requests ?? 'any number of'} requests.`;
    case 'searched': {
      const { source, finished, requests, cost, problem = '' } = progress.search;
      const price = cost ? `, about ${describeCost(cost)}` : '';
      const state = finished ? 'finished' : 'unfinished';
      return `${source}: ${state} after ${counted(requests, 'request')}${price}. ${problem}`.trim();
    }
    case 'warning':
      return `Warning: ${progress.message}`;
    case 'second-attempt':
      return `Trying ${counted(progress.count, 'failure')} again.`;
    case 'counts':
      return (
        `Attempt ${progress.attempt}: ` + `${progress.visited} of ${progress.total} URLs, ${progress.matches} matching.`
      );
  }
}
