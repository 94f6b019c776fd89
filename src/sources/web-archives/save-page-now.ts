// Save Page Now 2, as the Internet Archive's own client uses it. It reports most errors with HTTP 200.
import { z } from 'zod';
import { MAX_REPLY_BYTES } from '../../fetch/service.js';
import { decodeBody } from '../../http/decode.js';
import { MINUTE, SECOND } from '../../system/duration.js';
import { InputError } from '../../system/errors.js';
import type { Environment } from '../../system/secrets.js';
import { Retry, WebArchiveClient, type ClientContext, type Miss } from './client.js';
import { WAYBACK_URL, type WebArchiveSettings } from './settings.js';
import { webArchiveUrl } from './web-archive.js';

const KEY_VARIABLE = 'SAVE_PAGE_NOW_KEY';
/** A page with a capture from so many days ago or fewer is not sent. */
export const RECENT_DAYS = 30;

/** Clients report a limit of six saves a minute. */
const SAVES_PER_SECOND = 0.1;
/** A save can take two minutes. */
const MOST_STATUS_CHECKS = 18;
const MOST_WAITS_FOR_ROOM = 5;
const BUSY = new Set<unknown>(['error:user-session-limit', 'error:too-many-requests']);

const Reply = z.object({
  job_id: z.string().nullish(),
  status: z.string().nullish(),
  status_ext: z.string().nullish(),
  message: z.string().nullish(),
  daily_captures: z.number().nullish(),
  daily_captures_limit: z.number().nullish(),
});
type Reply = z.output<typeof Reply>;

/** `pending` where the archive took the page and had not finished when we stopped asking. */
export type SaveResult = { readonly state: 'saved' | 'pending' } | { readonly state: 'refused'; readonly why: string };

const KEY_ADVICE =
  `Get a free key at https://archive.org/account/s3.php, ` +
  `and write ${KEY_VARIABLE}=ACCESS:SECRET in the file .env.`;

export function requireSaveKey(env: Environment): string {
  const key = env[KEY_VARIABLE]?.trim() ?? '';
  if (/^[\w-]+:[\w-]+$/.test(key)) return key;
  const problem = key ? 'must be an access key and a secret key, joined by a colon' : 'is not set';
  throw new InputError(`Saving pages needs your key for archive.org, and ${KEY_VARIABLE} ${problem}.`, KEY_ADVICE);
}

const refusalIn = (reply: Reply | Miss): SaveResult => ({
  state: 'refused',
  why: 'reason' in reply ? reply.detail : (reply.message ?? reply.status_ext ?? 'it gave no reason'),
});

export class SavePageNow {
  private readonly url: string;
  private readonly client: WebArchiveClient;

  constructor(
    settings: WebArchiveSettings,
    private readonly key: string,
    context: ClientContext,
  ) {
    const origin = webArchiveUrl(settings);
    this.url = `${origin}/save`;
    const rate = origin === WAYBACK_URL ? SAVES_PER_SECOND : (settings.requestsPerSecond ?? SAVES_PER_SECOND);
    const control = `${this.url}/status/user`;
    this.client = new WebArchiveClient(origin, context, {
      rates: { index: rate, replay: rate },
      controls: { index: control, replay: control },
    });
  }

  /** About how long one page takes: a request to save it, and two to ask how that went. */
  get timePerPage(): number {
    return 3 * this.client.likelyInterval('replay');
  }

  /** How many more pages the key may save today. */
  async leftToday(): Promise<number> {
    const reply = await this.ask('/status/user');
    if ('reason' in reply) return Infinity;
    return Math.max(0, (reply.daily_captures_limit ?? Infinity) - (reply.daily_captures ?? 0));
  }

  /** Sends one page, and waits to hear how it went. `note` is told as soon as the archive has taken it, or failed. */
  async save(url: string, note: (isSent: boolean) => void): Promise<SaveResult> {
    const job = await this.submit(url);
    if ('reason' in job || !job.job_id) return refusalIn(job);
    note(true);
    for (let checks = 0; checks < MOST_STATUS_CHECKS; checks += 1) {
      const reply = await this.ask(`/status/${encodeURIComponent(job.job_id)}`);
      if ('reason' in reply) break;
      if (reply.status === 'success') return { state: 'saved' };
      if (reply.status !== 'error') continue;
      note(false);
      return refusalIn(reply);
    }
    return { state: 'pending' };
  }

  close(): void {
    this.client.close();
  }

  private async submit(url: string): Promise<Reply | Miss> {
    const form = { url, if_not_archived_within: `${RECENT_DAYS}d`, skip_first_archive: '1' };
    for (let waits = 0; ; waits += 1) {
      const reply = await this.ask('', form);
      if ('reason' in reply || !BUSY.has(reply.status_ext) || waits === MOST_WAITS_FOR_ROOM) return reply;
      this.client.pause(this.client.isPrivate ? SECOND : MINUTE);
    }
  }

  private ask(path: string, form?: Record<string, string>): Promise<Reply | Miss> {
    const headers = { Accept: 'application/json', Authorization: `LOW ${this.key}` };
    return this.client.request('replay', { url: this.url + path, headers, form }, async (reply) => {
      if (reply.status === 401 || reply.status === 403) {
        throw new InputError(`Save Page Now does not accept the key in ${KEY_VARIABLE}.`, KEY_ADVICE);
      }
      try {
        const { bytes } = await decodeBody(reply, MAX_REPLY_BYTES);
        return Reply.parse(JSON.parse(new TextDecoder().decode(bytes)));
      } catch {
        return new Retry(`HTTP ${reply.status}, with a reply that cannot be read`);
      }
    });
  }
}
