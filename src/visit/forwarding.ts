import { escapeBytes } from '../fetch/chain.js';
import { headerOf } from '../http/headers.js';
import { identify } from '../model/url.js';
import { SECOND } from '../system/duration.js';
import { isWebPage, type Served } from './served.js';

const REFRESH = /^\s*([\d.]+)\s*[;,\s]\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))/is;

/** In seconds. A page that waits longer than `any` is meant to be read, unless it is a mere notice of the move. */
const LONGEST_WAIT = { any: 5, notice: 60 };
const NOTICE = 1000;
const MAX_STUB_BYTES = 1024 * 1024;

function refreshTarget({ url, reply, document }: Served): string | undefined {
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

const SCRIPTS =
  /<script\b[^>]{0,300}>([^<]{0,1000}(?:<!--[^<]{0,1000})?)<\/script|<body\b[^>]{0,300}\bonload="([^"]{0,1000})"/gi;
const COMMENTS = /^\s*(?:<!--|\/\/).*$|\/\*.*?\*\/|-->/gm;
const LATER = /(?:(?:window\.)?(?:setTimeout\(|onload=)(?:function\(\)\{|\(\)=>\{?|["']))?/;
const SET_LOCATION = /(?:(?:window|document|top|self)\.){0,2}location(?:(?:\.href)?=|\.(?:replace|assign)\()/;
const ADDRESS_AND_PAUSE = /(["'])([^"']+)\1\)?;?[}"']?(?:,(\d+)\))?;?/;
/** A script that does nothing but go to one address, at once or after a pause. Any other may have its conditions. */
const GOES_TO = new RegExp(`^${LATER.source}${SET_LOCATION.source}${ADDRESS_AND_PAUSE.source}$`);

function scriptTarget(served: Served): string | undefined {
  const { url, document } = served;
  if (document.type !== 'html' || document.text.length > NOTICE || !served.markup.includes('location'))
    return undefined;
  for (const [, script, onLoad] of served.markup.matchAll(SCRIPTS)) {
    const code = (script ?? onLoad ?? '').replace(COMMENTS, '').replace(/\s+/g, '');
    const [, , written, wait = 0] = GOES_TO.exec(code) ?? [];
    if (!written || Number(wait) > LONGEST_WAIT.notice * SECOND) continue;
    const base = (document.base && identify(document.base, url)) || url;
    const target = identify(escapeBytes(written.replaceAll('\\/', '/')), base);
    return target === url ? undefined : target;
  }
  return undefined;
}

/** Where a page forwards its reader, by a Refresh header, a meta refresh or a plain script, if it does. */
export const forwardingTarget = (served: Served): string | undefined => refreshTarget(served) ?? scriptTarget(served);
