import { InvalidArgumentError, Option, type Command, type OptionValues } from '@commander-js/extra-typings';
import { FORMAT_NAMES, type TableFormat } from '../sheets/writers/catalog.js';
import { DAY, DURATION, parseDuration } from '../system/duration.js';
import type { TopicFlags } from './prompt/flags.js';

/** A parser for a flag whose value is a number. */
export const numberFlag =
  (advice: string, accepts: (value: number) => boolean) =>
  (text: string): number => {
    const value = text.trim() === '' ? NaN : Number(text);
    if (Number.isFinite(value) && accepts(value)) return value;
    throw new InvalidArgumentError(advice);
  };

export const count = numberFlag(
  'Write a whole number, 1 or more.',
  (value) => Number.isInteger(value) && value > 0 && value < 1e9,
);

export const port = numberFlag(
  'Write a number from 0 to 65535.',
  (value) => Number.isInteger(value) && value >= 0 && value < 65_536,
);

export function days(text: string): number {
  const value = DURATION.test(text) ? parseDuration(text) / DAY : NaN;
  if (value <= 1e9) return value;
  throw new InvalidArgumentError('Write a number and a unit (ms, s, m, h or d), such as 7d.');
}

/** A parser for a flag that may be given several times. */
export const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const assumeOnlineFlag = (): Option<'--assume-online'> =>
  new Option('--assume-online', 'count failures as real even when all sites fail together');

export const redisFlag = (): Option<'--redis <url>'> =>
  new Option('--redis <url>', 'have the downloads made by the workers on this Redis');

export const tableFormatFlag = (): Option<'--format <format>', undefined, undefined, undefined, false, TableFormat> =>
  new Option('--format <format>', "the default is --out's extension, or csv").choices(FORMAT_NAMES);

export const outFlag = (): Option<'--out <file>'> =>
  new Option('--out <file>', 'write to this file (default: standard output)');

/**
 * A flag for each question of `new` and `edit`. Secrets have none: they come from the environment, which other users of
 * the computer cannot see.
 */
export const withTopicFlags = <Globals extends OptionValues>(
  command: Command<[], {}, Globals>,
): Command<[], TopicFlags, Globals> =>
  command
    .option('--query <query>', 'what a page must say')
    .option('--no-query', 'count every readable document')
    .option('--source <type[=url]>', 'where to search, or "none"; repeat it for each source', repeatable)
    .option('--top <n>', 'read only the first results of each engine, for a very large topic; or "none"')
    .option('--model <model>', 'the model of an answer engine')
    .option('--question <text>', 'a question for the answer engines; repeat it for each', repeatable)
    .option('--url <url>', 'a page to watch; repeat it for each', repeatable)
    .option('--urls-from <file>', 'watch the pages listed in a text file or a spreadsheet', repeatable)
    .option('--allow-private', 'permit pages on this computer or its private network')
    .option(
      '--schedule <schedule>',
      'how often: yearly, monthly, weekly, daily, "6 months", 12h, a cron expression, or "none"',
    )
    .option('--time-zone <zone>', "the schedule's zone, such as Europe/Berlin (default: this computer's)")
    .option('--contact <address>', 'an e-mail or web address at which sites can reach you (saved in .env)')
    .option('--email <address>', 'send alerts here, or "none"; repeat it for each', repeatable)
    .option('--webhook', 'post alerts to the address in TOPICTRAIL_WEBHOOK')
    .option('--no-webhook', 'post no alerts')
    .option('--description <text>', 'a note for the report')
    .option('--trial', 'show a preview of the search')
    .option('--no-trial', 'show no preview')
    .option('--install', "hand the schedule to the system's scheduler")
    .option('--no-install', 'leave the scheduler as it is')
    .option('--run', 'collect a round at once')
    .option('--no-run', 'collect no round now')
    .option('-y, --yes', 'ask nothing, and only write the topic');
