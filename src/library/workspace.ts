import type { View } from '../analysis/study.js';
import { tableNamed } from '../analysis/tables/catalog.js';
import type { Row } from '../analysis/tables/table.js';
import type { Progress, RoundSummary } from '../rounds/progress.js';
import { retryRound, runRound } from '../rounds/collect/round.js';
import { openStudy } from '../workspace/open-study.js';
import { topicNames, writeTopic } from '../workspace/topic-file.js';
import { workspaceAt, type WorkspaceSettings } from '../workspace/workspace.js';

export type WorkspaceOptions = Pick<WorkspaceSettings, 'env' | 'engines' | 'readers'>;

export interface RetryOptions {
  /** Stops the work, which rejects with the signal's reason. The next call goes on from there. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
  /** Count silent hosts as dead even when nothing else answers. */
  readonly assumeOnline?: boolean;
}

export interface RunOptions extends RetryOptions {
  /** The round's name. The default is its start date, made unique. */
  readonly label?: string;
}

/** A folder of topics and their archives. It holds nothing open between calls, so it needs no closing. */
export interface OpenWorkspace {
  readonly dir: string;
  /** The names of its topics. */
  topics(): string[];
  /** Checks a topic, given as its file would have it, and writes it over any of that name. */
  define(name: string, topic: Readonly<Record<string, unknown>>): void;
  /** Collects a round, or resumes the open one. If it rejects, the round stays open and loses nothing. */
  run(name: string, options?: RunOptions): Promise<RoundSummary>;
  /** Continues the last round's unfinished searches, and tries its failures again. */
  retry(name: string, options?: RetryOptions): Promise<RoundSummary>;
  /** Streams the rows of any table that `topictrail export` writes. */
  table(name: string, table: string, view?: View): AsyncIterable<Row>;
}

/** Opens the workspace in a folder, which need not exist yet. */
export function openWorkspace(dir = '.', options: WorkspaceOptions = {}): OpenWorkspace {
  const workspace = workspaceAt(dir, options);
  return {
    dir: workspace.dir,
    topics: () => topicNames(workspace),
    define: (name, topic) => void writeTopic(workspace, name, topic),
    run: (name, { label, signal, onProgress, assumeOnline } = {}) =>
      runRound(workspace, name, { label, signal, onProgress, assumeOnline }),
    retry: (name, { signal, onProgress, assumeOnline } = {}) =>
      retryRound(workspace, name, { signal, onProgress, assumeOnline }),
    async *table(name, table, view) {
      const wanted = tableNamed(table);
      const open = openStudy(workspace, name);
      try {
        yield* wanted.rows(open.study(view));
      } finally {
        open.close();
      }
    },
  };
}
