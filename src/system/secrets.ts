/**
 * Keeps keys and passwords out of everything that is stored, printed or sent. Messages may lose a word to be safe
 * (`withoutSecrets`), but data must not: an address with one word blotted out is a false record (`maskKeys`).
 */
import { adviceFor, errorMessage } from './errors.js';

/** Environment variables: keys, proxies and the contact address. */
export type Environment = Readonly<Record<string, string | undefined>>;

const SECRET_VARIABLE = /_(KEY|TOKEN|PASSWORD)$|^TOPICTRAIL_(WEBHOOK|HEARTBEAT)/;
/** A shorter value would be found inside too many words of a message. */
const SHORTEST_IN_A_MESSAGE = 6;

/** How the name of a parameter, header or field ends when its value is a secret. */
const SECRET_NAME = '(?:key|token|secret|password|passwd|auth|authorization|signature)';
/** These only look like secrets: they name a field to sort or search by, or a place in a list. */
const HARMLESS_NAME = '(?:(?:sort|order|group|collapse|field|search)[_-]?key|(?:page|next)[_-]?token)';
/** A bracket or full stop at its end belongs to the sentence in which the address stands. */
const KEY_IN_URL = new RegExp(
  `(?<=[?&;](?!${HARMLESS_NAME}=)[\\w.-]*${SECRET_NAME}=)[^&;#"{}\\s]+(?<![).,])|(?<=//[^/@:"\\s]*:)[^/@"{}\\s]+(?=@)`,
  'gi',
);
/** What stands before a key that is given as one, as in `api_key=`, `"token": "` or `Authorization: Bearer `. */
const BEFORE_A_KEY = new RegExp(`${SECRET_NAME}"?(?:=|%3D|: ?"?)(?:(?:Bearer|ApiKey|Basic) )?$`, 'i');
const LONGEST_BEFORE_A_KEY = 30;

/** Every way in which a key is written into a request, or repeated in a reply. The longest comes first. */
function spellingsOf(key: string): string[] {
  const inJson = JSON.stringify(key).slice(1, -1);
  const inForm = new URLSearchParams({ key }).toString().slice('key='.length);
  const inBase64 = Buffer.from(key).toString('base64');
  const spellings = [key, encodeURIComponent(key), inForm, inJson, inJson.replaceAll('/', '\\/'), inBase64];
  return [...new Set(spellings)].sort((a, b) => b.length - a.length);
}

/** Whether a key could also be an ordinary word or number in a page's address or text. */
const couldBeAWord = (key: string): boolean => key.length < 8 || /^(\p{L}{1,15}|\d{1,15})$/u.test(key);

function maskKey(text: string, key: string): string {
  const onlyWhereGivenAsKey = couldBeAWord(key);
  let masked = text;
  for (const spelling of spellingsOf(key)) {
    masked = masked.replaceAll(spelling, (found: string, at: number, whole: string) => {
      const before = whole.slice(Math.max(0, at - LONGEST_BEFORE_A_KEY), at);
      const isWhole = !/\w/.test(whole.charAt(at + found.length));
      const isKey = !onlyWhereGivenAsKey || (isWhole && BEFORE_A_KEY.test(before));
      return isKey ? '*'.repeat(found.length) : found;
    });
  }
  return masked;
}

/** Data with stars in place of these keys. Its length stays the same, so that a Content-Length stays true. */
export const maskKeys = (text: string, keys: readonly string[]): string => keys.filter(Boolean).reduce(maskKey, text);

/** The keys written into an address, as in `?apikey=...`, both as they are written and as the server reads them. */
export function keysInUrl(url: string): string[] {
  const written = url.match(KEY_IN_URL) ?? [];
  return [...new Set(written.flatMap((key) => [key, new URLSearchParams(`key=${key}`).get('key') ?? key]))];
}

/** Stands in an address for a key that is kept in the environment. */
export const KEY_PLACEHOLDER = '{key}';

/** An address with a placeholder for each key, so that it reads the same after a key is replaced or moved to `.env`. */
export const urlWithoutKeys = (url: string): string => url.replace(KEY_IN_URL, KEY_PLACEHOLDER);

/** A message that is fit for a terminal, a log or an alert, even if a server has repeated a secret in it. */
export function withoutSecrets(message: string, env: Environment): string {
  let safe = message;
  for (const [name, value = ''] of Object.entries(env)) {
    const secret = value.trim();
    if (!SECRET_VARIABLE.test(name) || secret.length < SHORTEST_IN_A_MESSAGE) continue;
    for (const spelling of spellingsOf(secret)) safe = safe.replaceAll(spelling, () => `$${name}`);
  }
  return urlWithoutKeys(safe);
}

/** An error with its advice, and no secret. */
export function explain(error: unknown, env: Environment): string {
  const advice = adviceFor(error);
  return withoutSecrets(advice ? `${errorMessage(error)}\n${advice}` : errorMessage(error), env);
}
