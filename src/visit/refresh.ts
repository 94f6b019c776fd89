import { escapeBytes } from '../fetch/chain.js';
import { headerOf } from '../http/headers.js';
import { identify } from '../model/url.js';
import { isWebPage, type Served } from './served.js';

const REFRESH = /^\s*([\d.]+)\s*[;,\s]\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))/is;

/** In seconds. A page that waits longer than `any` is meant to be read, unless it is a mere notice of the move. */
const LONGEST_WAIT = { any: 5, notice: 60 };
const NOTICE = 1000;
const MAX_STUB_BYTES = 1024 * 1024;

/** Where a page forwards its reader by a Refresh header or a meta refresh, if it does. */
export function refreshTarget({ url, reply, document }: Served): string | undefined {
  const header = headerOf(reply, 'refresh');
  const content = header ?? document.refresh;
  if (!content || !isWebPage(document) || reply.body.length > MAX_STUB_BYTES) return undefined;
  const [, wait, ...forms] = REFRESH.exec(content.slice(0, 8192)) ?? [];
  const written = forms.join('').trim();
  const isNotice = document.text.length <= NOTICE;
  if (!written || !(Number(wait) <= (isNotice ? LONGEST_WAIT.notice : LONGEST_WAIT.any))) return undefined;
  const base = (!header && document.base && identify(document.base, url)) || url;
  const target = identify(header ? escapeBytes(written) : written, base);
  // A page that reloads itself has not moved, unless it is a stub that has just set a cookie.
  const awaitsCookie = isNotice && Number(wait) <= 1 && headerOf(reply, 'set-cookie') !== undefined;
  return target !== url || awaitsCookie ? target : undefined;
}
