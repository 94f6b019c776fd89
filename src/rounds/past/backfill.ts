// past/ works with web archives. `backfill` makes a round for each past year or month:
//   periods.ts          says which periods get a round.
//   known-urls.ts       finds the URLs that were known then.
//   capture-index.ts    asks each archive's index once for all periods, and keeps the answer.
//   past-round.ts       chooses a URL's captures in a period, and records their verdict.
//   capture-visitor.ts  downloads them, and has them judged by the code that judges a live visit.
// copies.ts uses the same parts to find lost pages, and save.ts sends live ones to the Wayback Machine.
//
// Each answer is committed as it comes, so work that is stopped goes on without asking again. A past round counts in
// no table until it is closed, and an unfinished one does not hold up live rounds.
import type { RoundWriter } from '../../archive/round-writer.js';
import { isOpen, type PastPeriod, type Round } from '../../model/facts.js';
import type { Outcome } from '../../model/outcome.js';
import type { Search } from '../../model/search.js';
import { InputError } from '../../system/errors.js';
import { entryOf } from '../../system/maps.js';
import { counted } from '../../system/printable.js';
import { sumOf } from '../../system/sum.js';
import { readJudgements } from '../../workspace/judgements/read.js';
import { readTopic } from '../../workspace/topic-file.js';
import { asRecorded } from '../../workspace/topic.js';
import type { Workspace } from '../../workspace/workspace.js';
import { PROVISIONAL_FOR } from '../collect/round.js';
import { CaptureIndex } from './capture-index.js';
import { drawn, listedUrls, searchPeriod, searchedUrls, siteUrls } from './known-urls.js';
import { finishRound, isPending, judgeRound, orderFor, type RoundPlan } from './past-round.js';
import { stopIfAsked, withPastWork, type PastOptions, type PastWork } from './past-work.js';
import { isRoundOf, obstacleTo, periodsIn, type Period, type PeriodRange } from './periods.js';

export interface BackfillOptions extends PeriodRange, PastOptions {
  /** Follows only so many URLs, drawn at random. */
  readonly sample?: number;
  readonly seed?: number;
  /** Whether to trace back the URLs that only later rounds found. The default is true. */
  readonly survivors?: boolean;
  readonly onRound?: (round: PastRoundSummary) => void;
}

export interface PastRoundSummary extends PastPeriod {
  readonly label: string;
  readonly outcomes: Readonly<Record<Outcome, number>>;
  /** The URLs that a web archive failed to give. */
  readonly failed: number;
  readonly searches: readonly Search[];
}

/** A period that has work left, with its round if that has been started. */
interface Task {
  readonly period: Period;
  readonly stored?: Round;
  writer?: RoundWriter;
}

/** The URLs that may go into the past rounds. */
interface Candidates {
  /** Those known in every period. */
  readonly always: readonly string[];
  /** Those that the rounds will follow: all of them, or a sample. */
  readonly chosen: ReadonlySet<string>;
  readonly sample: PastPeriod['sample'];
}

const DEFAULT_SEED = 1;
/** Before the index is read, we guess that a URL has a new body in every other period. */
const DOWNLOADS_PER_PERIOD = 0.5;

/** Like a live round, a past one stays open to repair for a week, so that published figures do not change. */
function needsRepair({ workspace, archive }: PastWork, round: Round): boolean {
  if (workspace.clock.now() - (round.closedAt ?? 0) > PROVISIONAL_FOR) return false;
  return round.searches.some(({ finished }) => !finished) || archive.continueRound(round).members().some(isPending);
}

function tasksFor(work: PastWork, periods: readonly Period[]): Task[] {
  const rounds = work.archive.rounds();
  const all = [...rounds, ...work.archive.unfinishedPastRounds()];
  const skipped = new Map<string, string[]>();
  const tasks = periods.flatMap((period): Task[] => {
    const stored = all.find((round) => isRoundOf(period, round));
    if (stored && !isOpen(stored)) return needsRepair(work, stored) ? [{ period, stored }] : [];
    const obstacle = obstacleTo(period, rounds);
    if (obstacle) entryOf(skipped, obstacle, () => []).push(period.label);
    return obstacle ? [] : [{ period, stored }];
  });
  for (const [obstacle, labels] of skipped) {
    const which = labels.length > 1 ? `${labels[0]} to ${labels.at(-1)}` : labels[0];
    work.report({ kind: 'warning', message: `There is no past round for ${which}, since ${obstacle}.` });
  }
  return tasks;
}

/** A round is started only when there is something to write to it. */
function writerOf({ archive, topic }: PastWork, task: Task): RoundWriter {
  const { label, date, from, to } = task.period;
  task.writer ??= task.stored
    ? archive.continueRound(task.stored)
    : archive.startRound({
        // The real label stays free until the round is finished.
        label: `${label} (unfinished past round)`,
        date,
        origin: 'past',
        topic: asRecorded(topic),
        past: { from, to, urls: 0, captured: 0, survivors: 0 },
      });
  return task.writer;
}

const searchedIn = (work: PastWork, task: Task): string[] =>
  task.stored || task.writer ? searchedUrls(writerOf(work, task)) : [];

async function candidatesFor(
  work: PastWork,
  tasks: readonly Task[],
  index: CaptureIndex,
  { sample: size = Infinity, seed = DEFAULT_SEED, survivors = true }: BackfillOptions,
): Promise<Candidates> {
  const { workspace, topic, archive, sources } = work;
  const judgements = readJudgements(workspace, topic.name, { onFault: (): void => {} });
  const lastDate = tasks.at(-1)?.period.date ?? 0;
  const matches = [...archive.firstMatches()];
  const listed = await listedUrls(work);
  const always = [...listed, ...(await siteUrls(work, index, [...listed, ...matches.map(([url]) => url)]))];
  for (const source of sources.filter(({ past }) => past?.kind === 'search')) {
    archive.sourceId(source.name, topic.sources.find(({ name }) => name === source.name)?.formerNames);
    for (const task of tasks) await searchPeriod(work, source, writerOf(work, task), task.period);
  }
  const matched = matches.flatMap(([url, date]) => (survivors || date < lastDate ? url : []));
  const searched = tasks.flatMap((task) => searchedIn(work, task));
  const all = new Set([...always, ...searched, ...matched].filter((url) => !judgements.stops(url)));
  if (all.size <= size) return { always, chosen: all, sample: undefined };
  return { always, chosen: new Set(drawn(all, size, seed)), sample: { size, of: all.size, seed } };
}

function planFor(work: PastWork, task: Task, { always, chosen }: Candidates, options: BackfillOptions): RoundPlan {
  const { period, stored } = task;
  if (stored && !isOpen(stored)) {
    // A repair changes no URL's place in the round. Only the new results of a search may join it.
    const members = writerOf(work, task).members();
    const kept = members.filter(({ url, reason }) => reason !== 'not-checked' || chosen.has(url));
    return new Map(kept.map(({ url, isSurvivor }) => [url, isSurvivor]));
  }
  const plan = new Map([...always, ...searchedIn(work, task)].map((url) => [url, false]));
  for (const [url, date] of work.archive.firstMatches()) {
    const isSurvivor = date > period.date;
    if (!plan.has(url) && (!isSurvivor || options.survivors !== false)) plan.set(url, isSurvivor);
  }
  return new Map([...plan].filter(([url]) => chosen.has(url)));
}

/** The downloads that a URL is likely to need: one for each different body among its periods' best captures. */
async function downloadsFor(work: PastWork, tasks: readonly Task[], index: CaptureIndex, url: string): Promise<number> {
  const [first] = work.webArchives;
  await stopIfAsked(work);
  if (!index.knows(first, url)) return tasks.length * DOWNLOADS_PER_PERIOD;
  const captures = await index.capturesOf(first, url);
  if ('reason' in captures) return 0;
  const best = tasks.flatMap(({ period }) =>
    orderFor(period)(captures.filter(({ at }) => at >= period.from && at <= period.to)).slice(0, 1),
  );
  const wanted = best.filter((capture) => !work.archive.webArchives.keptLike(capture));
  return new Set(wanted.map(({ digest, timestamp }) => digest ?? timestamp)).size;
}

async function announce(
  work: PastWork,
  tasks: readonly Task[],
  index: CaptureIndex,
  urls: readonly string[],
): Promise<void> {
  const [first] = work.webArchives;
  const lookUps = urls.filter((url) => !index.knows(first, url)).length;
  let downloads = 0;
  for (const url of urls) downloads += await downloadsFor(work, tasks, index, url);
  const time = first.timeFor('index', lookUps) + first.timeFor('replay', downloads);
  work.report({ kind: 'estimate', urls: urls.length, requests: Math.ceil(lookUps + downloads), time });
}

/** Asks each archive's index for a URL, until every period has a capture. Returns whether any has one. */
async function lookUp(work: PastWork, tasks: readonly Task[], index: CaptureIndex, url: string): Promise<boolean> {
  let uncovered = tasks.map(({ period }) => period);
  for (const webArchive of work.webArchives) {
    if (uncovered.length === 0) break;
    const captures = await index.capturesOf(webArchive, url);
    if ('reason' in captures) continue;
    uncovered = uncovered.filter(({ from, to }) => !captures.some(({ at }) => at >= from && at <= to));
  }
  return uncovered.length < tasks.length;
}

/** pywb answers for a misspelt collection as for an empty one. */
function warnOfEmptyArchives({ archive, webArchives, report }: PastWork): void {
  const empty = webArchives.filter(({ url, client }) => client.requests > 0 && !archive.webArchives.hasRows(url));
  for (const { url, settings } of empty) {
    const doubt = settings.type === 'pywb' ? ' Check its address: a misspelt collection looks empty too.' : '';
    report({ kind: 'warning', message: `The web archive ${url} lists no capture of these URLs.${doubt}` });
  }
}

async function lookUpAll(
  work: PastWork,
  tasks: readonly Task[],
  index: CaptureIndex,
  urls: readonly string[],
): Promise<void> {
  const { archive, webArchives, report } = work;
  let captured = 0;
  for (const [done, url] of urls.entries()) {
    report({ kind: 'counts', step: 'index', done, total: urls.length });
    await stopIfAsked(work);
    if (await lookUp(work, tasks, index, url)) captured += 1;
  }
  warnOfEmptyArchives(work);
  const isRepair = tasks.some(({ stored }) => stored && !isOpen(stored));
  if (captured > 0 || isRepair) return;
  const labels = [...new Set([tasks[0], tasks.at(-1)].map((task) => task?.period.label))].join(' to ');
  // The cause may be fixed at the archive, so its silence is not kept.
  archive.commit(() => {
    for (const { url } of webArchives) if (!archive.webArchives.hasRows(url)) archive.webArchives.forgetQueries(url);
  });
  throw new InputError(
    `No capture from ${labels} was found${urls.length > 0 ? ` for ${counted(urls.length, 'URL')}` : ''}, ` +
      'so no round was made.',
    'Check the addresses in the sources and under "archives", or try other years.',
  );
}

function requireSomethingToTrace({ topic, sources, archive }: PastWork, { survivors = true }: BackfillOptions): void {
  if (sources.some(({ past }) => past) || (archive.firstMatches().size > 0 && (survivors || sources.length === 0)))
    return;
  throw new InputError(
    `No source of "${topic.name}" can tell which URLs were known in the past.`,
    'Add a "list" of links, a "crawl" of a site, or the engine "arquivo". ' +
      'The URLs of a live round can be traced back too.',
  );
}

/** Makes the past rounds that a range of periods still lacks, and returns those that it made or repaired. */
export function backfill(workspace: Workspace, name: string, options: BackfillOptions): Promise<PastRoundSummary[]> {
  const topic = readTopic(workspace, name);
  const { periods, wasCut } = periodsIn(options, workspace.clock.now());
  return withPastWork(workspace, topic, options, async (work) => {
    const { archive, report } = work;
    if (wasCut) report({ kind: 'warning', message: `The last period that has ended is ${periods.at(-1)?.label}.` });
    const tasks = tasksFor(work, periods);
    if (tasks.length === 0) return [];
    requireSomethingToTrace(work, options);

    const index = new CaptureIndex(work, { from: periods[0]?.from ?? 0, to: periods.at(-1)?.to ?? 0 });
    const candidates = await candidatesFor(work, tasks, index, options);
    const urls = [...new Set(tasks.flatMap((task) => [...planFor(work, task, candidates, options).keys()]))];
    await announce(work, tasks, index, urls);
    await lookUpAll(work, tasks, index, urls);

    const summaries: PastRoundSummary[] = [];
    for (const task of tasks) {
      const { period, stored } = task;
      // It is planned only now, since it also follows what has just matched in the periods before it.
      const plan = planFor(work, task, candidates, options);
      const round = writerOf(work, task);
      await judgeRound(work, round, period, plan, index);
      const sample = round.isOpen ? candidates.sample : stored?.past?.sample;
      const past = archive.commit(() => finishRound(round, period, plan, sample));
      const failed = sumOf(round.members(), (member) => Number(isPending(member)));
      const summary = {
        ...past,
        label: period.label,
        outcomes: round.countOutcomes(),
        failed,
        searches: round.searches(),
      };
      summaries.push(summary);
      options.onRound?.(summary);
    }
    return summaries;
  });
}
