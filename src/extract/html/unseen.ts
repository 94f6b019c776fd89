import type { Shortfall } from '../../model/document.js';
import type { Scanner } from './scanner.js';

/** Signs that a page's content is not in its own markup, but comes from scripts or frames. */
export interface Signs {
  scripts: boolean;
  /** It has an empty element of the kind that frameworks fill. */
  mountPoint: boolean;
  frameset: boolean;
  frames: boolean;
  /** The text that only a browser without scripts shows. */
  noscript: string;
}

const MOUNT_ID = /^(?:root|app|application|__next|__nuxt|___gatsby|q-app|svelte|(?:react|vue|app)-?(?:root|app))$/i;
const MOUNT_TAG = /^(?:app-root|[a-z]+-app|router-(?:view|outlet))$/;
const WAITING =
  /^(?:loading|please wait|one moment|redirecting|wird geladen|lade|chargement|cargando|carregando|caricamento|загрузка|読み込み中|加载中|로딩)/i;
const WANTS_SCRIPTS =
  /(?:enabl|activ|aktiv|turn on|requir|need|without|disabl|habilit|включ)[^.]{0,60}javascript|javascript[^.]{0,40}(?:enabl|activ|aktiv|requir|disabl|有効|启用)/i;

/** Menus and a footer around content that is elsewhere seldom come to more characters than these. */
const AROUND_MOUNT_POINT = 1000;
const AROUND_FRAME = 300;
const NOTICE = 250;

export function isMountPoint(tag: Scanner, name: string): boolean {
  if (name.includes('-')) return MOUNT_TAG.test(name) && holdsNoText(tag, name);
  if (name !== 'div' && name !== 'main') return false;
  const isNamed =
    MOUNT_ID.test(tag.attribute('id') ?? '') || (tag.attribute('ng-view') ?? tag.attribute('ui-view')) !== undefined;
  return isNamed && holdsNoText(tag, name);
}

/** Whether an element closes before any text other than "Loading" and the like. */
function holdsNoText({ bytes, end }: Scanner, name: string): boolean {
  let depth = 1;
  for (const [, text = '', slash, tag] of bytes
    .toString('utf8', end, end + 400)
    .matchAll(/([^<]*)(?:<(\/?)([\w-]{0,30})[^<>]*>|<|$)/g)) {
    if (text.trim() && !WAITING.test(text.trim())) return false;
    if (tag === name && (depth += slash ? -1 : 1) === 0) return true;
  }
  return false;
}

/** Counters and trackers come in frames of no size. */
export const isShown = (frame: Scanner): boolean =>
  !/\b(?:width|height)\s*[=:]\s*["']?[01](?:px)?(?![\d.%])|display\s*:\s*none|visibility\s*:\s*hidden/i.test(
    frame.attributeSource,
  );

function isShell(body: string, { scripts, mountPoint, noscript }: Signs): boolean {
  if (!scripts || body.length > AROUND_MOUNT_POINT + noscript.length) return false;
  // Some sites give browsers without scripts the whole page; most give them a notice.
  if (noscript.length > NOTICE && !WANTS_SCRIPTS.test(noscript)) return false;
  if (mountPoint) return true;
  const shown = body.replace(noscript.trim(), '').trim();
  if (!/[\p{L}\p{N}]/u.test(shown)) return true;
  return (shown.length < 40 && WAITING.test(shown)) || (shown.length < NOTICE && WANTS_SCRIPTS.test(shown));
}

/** Why a page's own text may not be what its readers see. */
export function unseenIn(body: string, signs: Signs): Shortfall | undefined {
  if (signs.frameset || (signs.frames && body.length < AROUND_FRAME && !signs.mountPoint)) {
    return { shortfall: 'partly-read', shortfallDetail: 'its content is in frames' };
  }
  return isShell(body, signs) ? { shortfall: 'script-only' } : undefined;
}
