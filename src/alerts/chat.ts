import { linesOf, type Alert, type ListedPage } from './alert.js';

const MOST_LISTED = 10;
/** A longer link would crowd out the rest: Mattermost splits a post at 16,383 characters. */
const LONGEST_LINK = 250;

const LOOKALIKES: Readonly<Record<string, string>> = { '<': '‹', '>': '›', '[': '(', ']': ')', '`': "'", '*': '∗' };

/**
 * Text that neither Slack nor Mattermost takes for a mention, a link or a style. They escape in different ways, so
 * marks are replaced by ones that look alike, and an invisible character breaks up whatever would be linked or decoded.
 */
const inert = (text: string): string =>
  text
    .replace(/[<>[\]`*]/g, (mark) => LOOKALIKES[mark] ?? '')
    .replace(/[@#&~]|\.(?=\p{L})|:(?=[/\p{L}])/gu, '$&\u200b');

/** A link that shows where it leads: both read `<url>`, in which `|` would begin a label and `@` a mention. */
function link(address: string): string {
  const url = new URL(address);
  if (url.username || url.password || address.length > LONGEST_LINK) return inert(`${url.host}/…`);
  // The brackets of an IPv6 host must stay as they are.
  const escape = (mark: string, at: number): string => (at < url.origin.length ? mark : encodeURIComponent(mark));
  return `<${address.replace(/[|@`[\]\\]/g, escape)}>`;
}

const pageLine = ({ url, title, note }: ListedPage): string =>
  ['•', link(url), title && inert(title), note && `(${inert(note)})`].filter(Boolean).join(' ');

/** What is posted to a webhook: `text` for Slack and Mattermost, and the alert itself for programs. */
export function chatPayload(alert: Alert): object {
  const paragraphs = alert.sections.map((section) => [inert(section.text), ...linesOf(section, MOST_LISTED, pageLine)]);
  const text = [[inert(alert.subject)], ...paragraphs].map((lines) => lines.join('\n')).join('\n\n');
  return { text, unfurl_links: false, unfurl_media: false, topictrail: alert };
}
