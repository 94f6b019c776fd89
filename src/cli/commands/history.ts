import { SURVIVOR_NOTE, hasEvidence, type Attempt } from '../../model/facts.js';
import { meaningOf } from '../../model/outcome.js';
import { isoDay } from '../../system/clock.js';
import { InputError } from '../../system/errors.js';
import { printable } from '../../system/printable.js';
import type * as UrlStory from '../../workspace/url-story.js';
import type { Episode } from '../../workspace/url-story.js';
import { examples, workspaceOf, type Program } from '../command.js';
import { print, printJson } from '../output.js';

type Wording = Pick<typeof UrlStory, 'resultOf' | 'moveInWords'>;

const iso = (time: number): string => new Date(time).toISOString();
const joined = (...parts: unknown[]): string => parts.filter((part) => typeof part === 'string' && part).join(', ');

function attemptLines(attempt: Attempt, result: string): string[][] {
  const { at, hops, finalUrl, record, capture } = attempt;
  return [
    ['attempt', `${iso(at)}: ${result}`],
    hops.length > 0 ? ['', `redirected (${hops.map((hop) => hop.status).join(', ')}) to ${finalUrl}`] : [],
    capture ? ['', `capture: ${capture}`] : [],
    record ? ['', `record: warc/${record.file} at byte ${record.offset}`] : [],
  ];
}

function printEpisode(episode: Episode, { resultOf, moveInWords }: Wording): void {
  const { round, observation, fate, statuses, attempts, document, changed, passages, copy, move, movedFrom } = episode;
  const { outcome, reason } = observation;
  const day = isoDay(round.date);
  print(`\n${round.label}${round.label === day ? '' : ` (${day})`}: ${joined(outcome, fate && `fate ${fate}`)}`);
  const lines = [
    reason ? ['reason', [reason, meaningOf(reason)].filter(Boolean).join(': ')] : [],
    ['sources', joined(...Object.entries(statuses).map(([source, status]) => `${source} ${status}`))],
    ...episode.samples.map((note) => ['sample', note]),
    ...episode.absences.flatMap((note) => note.lines.map((line, i) => [i === 0 ? 'absent' : '', line])),
    move ? ['moved', `to ${move.movedTo} (${moveInWords(move)})`] : [],
    ...movedFrom.map((from) => ['moved', `here from ${from}`]),
    ['title', document?.title],
    [
      'read',
      document &&
        joined(`${document.type} by the ${document.reader} reader`, document.charset, changed && 'text changed'),
    ],
    ...Object.values(passages).map((passage) => ['passage', passage]),
    ['matched', episode.matchedIn === 'template' ? "only with the site's template, such as its menu" : ''],
    ...attempts.flatMap((attempt) => attemptLines(attempt, resultOf(attempt))),
    ['evidence', hasEvidence(round) ? '' : 'none: imported from a table'],
    ['survivor', observation.survivor && SURVIVOR_NOTE],
    ['copy', copy && (copy.address ?? `none found on ${isoDay(copy.checkedAt)}`)],
  ];
  for (const [label = '', text] of lines) if (text) print(`  ${label.padEnd(9)}${printable(text)}`);
}

function episodeAsJson(episode: Episode): object {
  const { round, observation, fate, statuses, attempts, document, changed, passages, copy } = episode;
  return {
    round: round.label,
    date: iso(round.date),
    outcome: observation.outcome,
    reason: observation.reason ?? null,
    type: observation.type ?? null,
    fate: fate ?? null,
    statuses,
    samples: episode.samples,
    absences: episode.absences.map(({ source, last, probes, othersOfSite }) => ({
      source,
      last,
      probes,
      othersOfSite,
    })),
    title: document?.title ?? null,
    reader: document?.reader ?? null,
    changed,
    passages,
    matchedIn: episode.matchedIn ?? null,
    movedTo: episode.move?.movedTo ?? null,
    movedFrom: episode.movedFrom,
    survivor: observation.survivor ?? false,
    copy: copy?.address ?? null,
    attempts: attempts.map(({ at, status, outcome, reason, detail, finalUrl, hops, record, ...attempt }) => ({
      time: iso(at),
      status: status ?? null,
      outcome,
      reason: reason ?? null,
      detail: detail ?? null,
      void: attempt.void,
      finalUrl,
      hops,
      capture: attempt.capture ?? null,
      record: record ? { file: record.file, offset: record.offset } : null,
    })),
  };
}

export function addHistory(program: Program): void {
  program
    .command('history')
    .description('show one URL in every round, with the evidence for each verdict')
    .argument('<name>', 'the topic')
    .argument('<url>', 'the address')
    .option('--json', 'print a line of JSON for each round')
    .addHelpText('after', examples('history bees https://example.org/hives'))
    .action(async (name, typed, flags) => {
      const { identifyTyped } = await import('../../model/url.js');
      const { withStudy } = await import('../../workspace/open-study.js');
      const { storyOf, ...wording } = await import('../../workspace/url-story.js');
      const url = identifyTyped(typed);
      if (!url)
        throw new InputError(
          `"${typed}" is not an http or https address.`,
          'Give one such as https://example.org/page.',
        );
      const story = await withStudy(await workspaceOf(program), name, (open) => {
        const study = open.study();
        const secure = /^https?:/i.test(typed.trim()) ? url : url.replace('http:', 'https:');
        return storyOf(study, open.topic, url) ?? storyOf(study, open.topic, secure);
      });
      if (!story) {
        throw new InputError(
          `${url} is in no finished round of "${name}".`,
          `The address must be exact. "topictrail export ${name} observations" lists them all.`,
        );
      }
      if (flags.json) return story.episodes.map(episodeAsJson).forEach(printJson);
      print(story.url);
      for (const alias of story.aliases) print(`  the same page as ${alias}`);
      for (const episode of story.episodes) printEpisode(episode, wording);
    });
}
