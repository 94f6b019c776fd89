import { createSource } from '../../sources/catalog.js';
import { MINUTE } from '../../system/duration.js';
import type { Topic } from '../../workspace/topic.js';
import { installedTask } from '../../schedule/state-files.js';
import { longestCheckInterval } from '../../schedule/schedulers/task.js';
import { backfillTopic } from '../commands/backfill.js';
import { collectRound } from '../commands/run.js';
import { installInScheduler } from '../commands/schedule.js';
import { reportFailure } from '../exit.js';
import { say, warn } from '../output.js';
import type { TopicDraft } from './draft.js';
import type { TopicFlags } from './flags.js';
import { cautionsOf, summaryOf } from './summary.js';

/** Whether the topic has a schedule that no installed task looks at often enough. */
function needsScheduler({ schedule }: Topic, { workspace }: TopicDraft): boolean {
  const task = installedTask(workspace);
  return (
    schedule !== undefined && (!task || (task.minutes > 1 && task.minutes * MINUTE > longestCheckInterval(workspace)))
  );
}

/** With `--yes`, shows what the questions would have shown. */
function showSaved(topic: Topic, draft: TopicDraft): void {
  say(summaryOf(topic, draft));
  const known = new Set(draft.rounds.flatMap(({ searches }) => searches.map(({ profile }) => profile.vendor)));
  const terms = topic.sources.flatMap((source) =>
    known.has(source.type) ? [] : (draft.describe(source)?.storageTerms ?? []),
  );
  new Set(terms).forEach((term) => say(term));
  cautionsOf(topic, draft).forEach((caution) => warn(caution));
}

interface NextSteps {
  readonly install?: boolean;
  readonly backfill?: boolean;
  readonly run?: boolean;
}

const YEARS_OFFERED = 10;

/** The first year of a backfill, for a new topic with a source that can tell which URLs were known in the past. */
function firstPastYear({ sources }: Topic, { workspace, rounds }: TopicDraft): string | undefined {
  const isPossible = rounds.length === 0 && sources.some((source) => createSource(source, workspace).past);
  return isPossible ? String(new Date(workspace.clock.now()).getUTCFullYear() - YEARS_OFFERED) : undefined;
}

async function askWhatNext(topic: Topic, draft: TopicDraft, flags: TopicFlags): Promise<NextSteps> {
  const { Cancelled, confirm } = await import('./ask.js');
  const from = firstPastYear(topic, draft);
  const canStart = draft.rounds.length === 0 && topic.sources.length > 0;
  try {
    return {
      install:
        flags.install ??
        (needsScheduler(topic, draft) &&
          (await confirm('Have this computer collect the rounds when they are due?', true))),
      backfill:
        flags.run === undefined &&
        from !== undefined &&
        (await confirm(`Add the years since ${from} from web archives? It can take hours.`, false)),
      run: flags.run ?? (canStart && (await confirm('Collect the first round now?', true))),
    };
  } catch (error) {
    if (error instanceof Cancelled) return {};
    throw error;
  }
}

/** Saves the draft, and then installs the schedule and collects a round, if those are wanted. */
export async function finish(draft: TopicDraft, flags: TopicFlags): Promise<void> {
  const { name, workspace } = draft;
  if (flags.yes && flags.trial) await (await import('./preview.js')).showPreviews(draft);
  const topic = draft.save();
  if (flags.yes) showSaved(topic, draft);
  say(`Saved topics/${name}.json${Object.keys(draft.settings).length > 0 ? ' and .env' : ''}.`);

  const { install, backfill, run }: NextSteps = flags.yes ? flags : await askWhatNext(topic, draft, flags);
  if (install) {
    // If the scheduler refuses, the first round is still collected.
    await installInScheduler(workspace, {}).catch((error: unknown) => (process.exitCode = reportFailure(error)));
  }
  if (needsScheduler(topic, draft)) say('No round starts by itself until you type: topictrail schedule install');
  const from = firstPastYear(topic, draft);
  const command = `topictrail backfill ${name} --from ${from}`;
  if (from && backfill) {
    say(`Running: ${command}`);
    await backfillTopic(workspace, name, { from });
  } else if (from) {
    say(`For the last ${YEARS_OFFERED} years from web archives, type: ${command}`);
  }
  if (run) await collectRound(workspace, name, {});
  if (run) say(`To see the results, type: topictrail report ${name}`);
  else if (draft.rounds.length === 0 && topic.sources.length > 0)
    say(`To collect the first round, type: topictrail run ${name}`);
}
