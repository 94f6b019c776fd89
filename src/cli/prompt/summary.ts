import { counted } from '../../system/printable.js';
import { localTime, nextDue } from '../../workspace/due.js';
import { describeSchedule, parseSchedule } from '../../workspace/schedule.js';
import type { Topic } from '../../workspace/topic.js';
import { recipientsOf } from '../../alerts/outbox.js';
import { MAIL } from '../../alerts/mail.js';
import { HEARTBEAT } from '../../alerts/webhook.js';
import { isOpen } from '../../model/facts.js';
import { CONTACT } from '../../schedule/variables.js';
import { labelled } from '../output.js';
import { queryInWords } from './answers.js';
import { stringsIn, type TopicDraft } from './draft.js';

function scheduleOf(topic: Topic, { rounds, workspace }: TopicDraft): string {
  const now = workspace.clock.now();
  const due = nextDue(
    topic,
    rounds.filter((round) => !isOpen(round)),
    now,
  );
  if (topic.schedule === undefined || due === undefined) return 'none: rounds are run by hand';
  const when = due <= now ? 'now' : localTime(due, topic.timeZone);
  const next = `The ${rounds.length > 0 ? 'next' : 'first'} round is due ${when}.`;
  return `${describeSchedule(parseSchedule(topic.schedule))} (${topic.timeZone})\n${next}`;
}

/** What will stop the topic from doing what its author expects. */
export function cautionsOf(topic: Topic, draft: TopicDraft): string[] {
  const sources = topic.sources.map((source) => draft.describe(source));
  const needed = [
    ...sources.flatMap((source) => (source?.key?.required ? source.key.variable : [])),
    ...recipientsOf(topic.alerts).map(({ by, to }) => (by === 'email' ? MAIL.server : to)),
  ];
  const missing = [...new Set(needed)].filter((variable) => !draft.workspace.env[variable]);
  const cautions = [
    missing.length > 0 && `Still to be added to .env: ${missing.join(', ')}.`,
    topic.query === undefined &&
      topic.sources.some((source) => draft.isEngine(source) && !source.questions) &&
      'An engine cannot be searched with no query.',
    sources.length === 0 && draft.rounds.length === 0 && 'With no source, rounds can only be imported.',
  ];
  return cautions.filter((caution) => caution !== false);
}

export function summaryOf(topic: Topic, draft: TopicDraft): string {
  const { env } = draft.workspace;
  const sources = topic.sources.map(({ name, url, urls, top, questions }) => {
    if (questions) return `${name} (${counted(stringsIn(questions).length, 'question')})`;
    if (typeof top === 'number') return `${name} (top ${top})`;
    if (url) return `${name} (${url})`;
    return urls ? `${name} (${counted(stringsIn(urls).length, 'URL')})` : name;
  });
  const alerts = recipientsOf(topic.alerts).map(({ by, to }) => (by === 'email' ? to : 'webhook'));
  return labelled([
    ['Topic', topic.name],
    ['Note', topic.description],
    ['Query', `${topic.query ?? 'none'}\n${queryInWords(topic.query ?? '')}`],
    ['Sources', sources.join(', ') || 'none'],
    ['Schedule', scheduleOf(topic, draft)],
    ['Contact', env[CONTACT] || 'none'],
    ['Alerts', [...alerts, ...(env[HEARTBEAT] ? ['heartbeat'] : [])].join(', ') || 'none'],
  ]);
}
