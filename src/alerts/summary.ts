import type { Study } from '../analysis/study.js';
import { counted } from '../system/printable.js';
import type { AlertSettings } from '../workspace/alerts.js';
import { localTime, nextDue } from '../workspace/due.js';
import type { OpenStudy } from '../workspace/open-study.js';
import { paragraph, type Alert, type AlertSection } from './alert.js';
import { CHANGE_KINDS, changesOf, type ChangeKind, type RoundChanges } from './changes.js';
import { concernsAbout } from './concerns.js';

const HEADINGS: Readonly<Record<ChangeKind, string>> = {
  new: 'New',
  changed: 'Changed',
  moved: 'Moved',
  disappeared: 'Disappeared',
  returned: 'Returned',
};

function warningsOf({ rounds }: Study, { drifts, floods }: RoundChanges): AlertSection[] {
  const unfinished = rounds.at(-1)?.searches.filter(({ finished }) => !finished) ?? [];
  return [
    ...unfinished.map(({ source, problem = '' }): AlertSection => ({
      kind: 'unfinished',
      text: `${source} was not searched to its end. ${problem}`.trim(),
    })),
    ...drifts.map(({ text }): AlertSection => ({ kind: 'drift', text })),
    ...floods.map(({ site, count, before }): AlertSection => ({
      kind: 'flood',
      count,
      text:
        `A flood from ${site}: ${counted(count, 'new page')}, ` +
        `where it had ${before.toLocaleString('en')}. It may be spam or a mirror.`,
    })),
  ];
}

/** The one message about a study's last round, unless nothing happened and the topic sets `onlyNews`. */
export function summaryAlert(open: OpenStudy, settings: AlertSettings, now: number): Alert | undefined {
  const { topic } = open;
  const study = open.study();
  const concerns = concernsAbout(topic.name, open.archive, now);
  const round = study.rounds.at(-1)?.label;
  const changes = changesOf(study, settings);
  const warnings = warningsOf(study, changes);
  const kinds = CHANGE_KINDS.filter((kind) => changes.pages[kind].count > 0);
  if (settings.onlyNews && concerns.length + kinds.length + warnings.length === 0) return undefined;

  const countOf = (kind: ChangeKind): string => changes.pages[kind].count.toLocaleString('en');
  const headlines = [
    ...concerns.map(({ headline }) => headline),
    ...kinds.map((kind) => `${countOf(kind)} ${kind}`),
    ...new Set(warnings.map(({ kind }) => (kind === 'unfinished' ? 'search unfinished' : kind))),
  ];
  const unread =
    changes.unknown > 0 ? ` Nothing could be learnt about ${counted(changes.unknown, 'earlier page')}.` : '';
  const due = nextDue(topic, study.rounds, now);
  const next = due === undefined ? '' : `The next round is due ${localTime(due, topic.timeZone)}.\n`;
  return {
    event: 'round',
    topic: topic.name,
    round,
    subject: `${topic.name}, round ${round}: ${headlines.join(', ') || 'no change'}`,
    sections: [
      paragraph(`${counted(changes.matches, 'page matches', 'pages match')}.${unread}`),
      ...concerns.map(({ kind, text, count }) => ({ kind, text, count })),
      ...warnings,
      ...kinds.map((kind) => {
        const { count, listed } = changes.pages[kind];
        return { kind, text: `${HEADINGS[kind]} (${countOf(kind)}):`, count, pages: listed };
      }),
      paragraph(`${next}For the full report, type: topictrail report ${topic.name}`),
    ],
  };
}
