import { isRoot } from './addresses.js';
import { MAX_NOTICE, type Served } from '../served.js';
import { anyOf, titleParts } from './signs.js';

const SIGN_IN = [
  '(?:log|sign)[ -]?(?:in|on)|authentication|anmeld(?:en|ung)|einloggen|connexion|se connecter|identification',
  'iniciar sesi[oó]n|inicio de sesi[oó]n|acceder|accedi|entrar|inloggen|logga in|logg? ind?n?|zaloguj(?: się)?|logowanie',
  'přihlášení|kirjaudu|giriş(?: yap)?|вход|войти|авторизация|ログイン|登录|登入|로그인|تسجيل الدخول|התחברות',
];
/** A title that is about signing in and nothing else. */
const TITLE = anyOf(
  SIGN_IN,
  '^(?:(?:please|user|members?|account|institutional|web|single) )?…(?: (?:required|page|service|erforderlich|requise|(?:to|or|with) .{1,40}))?$',
);
const DEMAND = anyOf([
  '(?:must|need to|have to|please) (?:be )?(?:log|sign)(?:ged|ed)?[ -]?(?:in|on)\\b|(?:log|sign)[ -]?in (?:is )?required',
  '(?:log|sign)[ -]?in to (?:continue|view|read|see|access)|(?:is|are) (?:password[ -]protected|for members only)',
  'bitte melden sie sich an|veuillez vous (?:connecter|identifier)|debes? iniciar sesi[oó]n|ログインしてください|请先?登录',
]);
const ADDRESS_WORDS = [
  '(?:wp|user|member)-login|log[_-]?[io]n|sign[_-]?[io]n|userlogin|servicelogin|sso|idp|saml2?',
  'shibboleth|wayf|oauth2?|auth|authorize|authenticate|authwall|anmelden|connexion|consent',
  'cookieabsent|cookie-?wall|paywall',
];
const ADDRESS = new RegExp(`[/._:=](?:${ADDRESS_WORDS.join('|')})(?:$|[/.;?&])`, 'i');
/** The parameter by which a gate remembers where its visitor was going. */
const WAY_BACK =
  /[?&](?:next|continue|service|destination|goto|target|back|relaystate|samlrequest|client_id|(?:return|redirect|callback)[\w-]{0,8})=/i;

const MOST_TEXT = { demand: 600, formAlone: 100 };

/** Whether a page asks for a sign-in or for consent in place of the document at `asked`. */
export function isGate({ url, document }: Served, asked: string): boolean {
  const { text, hasPasswordField } = document;
  const wasSent = url !== asked && ADDRESS.test(url);
  if (text.length > MAX_NOTICE && !wasSent) return false;
  const hasTitle = titleParts(document).some((part) => TITLE.test(part));
  // Whoever asks for a sign-in page gets the document that they asked for.
  if (url === asked && ADDRESS.test(new URL(asked).pathname)) return false;
  if (wasSent && !ADDRESS.test(asked)) {
    if (hasTitle || WAY_BACK.test(url)) return true;
    if (text.length <= MAX_NOTICE && (hasPasswordField || document.shortfall)) return true;
  }
  if (text.length > MAX_NOTICE) return false;
  const demands = text.length <= MOST_TEXT.demand && DEMAND.test(text);
  if (!hasPasswordField) return hasTitle && (demands || (url !== asked && text.length <= MOST_TEXT.demand));
  return hasTitle || demands || text.length <= MOST_TEXT.formAlone;
}

/** Whether a page to which every address leads is a gate, and so no sign that the document is gone. */
export function mayBeGate({ url, document }: Served): boolean {
  const formAmid = document.hasPasswordField ? document.text.length : Infinity;
  // Many a home page has a login box.
  if (isRoot(url)) return formAmid <= MOST_TEXT.demand;
  return WAY_BACK.test(url) || ADDRESS.test(url) || formAmid <= MAX_NOTICE;
}
