import { localTime } from '../workspace/due.js';
import type { Topic } from '../workspace/topic.js';
import type { Workspace } from '../workspace/workspace.js';
import { paragraph, type Alert } from './alert.js';

export const failureAlert = (
  { dir }: Workspace,
  topic: string,
  round: string | undefined,
  message: string,
  isReminder: boolean,
): Alert => ({
  event: 'failure',
  topic,
  round,
  subject: `${topic} ${isReminder ? 'is still failing' : 'has failed'}`,
  sections: [
    paragraph(message),
    paragraph(`What was collected before is safe. For more, go to ${dir} and type: topictrail status ${topic}`),
  ],
});

export const readinessAlert = ({ name, timeZone }: Topic, due: number, problems: readonly string[]): Alert => ({
  event: 'readiness',
  topic: name,
  subject: `${name} is ${problems.length > 0 ? 'not ready' : 'ready'} for its next round`,
  sections: [
    paragraph(`The round is due ${localTime(due, timeZone)}.`),
    ...problems.map(paragraph),
    paragraph(
      problems.length > 0
        ? `Fix this before then, and test it by typing: topictrail doctor ${name}`
        : 'Its keys, its engines and the disk were tested, and no fault was found.',
    ),
  ],
});

export const testAlert = (topic: string): Alert => ({
  event: 'test',
  topic,
  subject: `A test of the alerts of ${topic}`,
  sections: [paragraph('It arrived, so you will be told of each round, and of any that fails.')],
});
