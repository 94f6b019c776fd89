import { readFileSync } from 'node:fs';

const manifest = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8')) as {
  version: string;
};

export const VERSION: string = manifest.version;

/** Says who we are and, if the user gave `TOPICTRAIL_CONTACT`, whom to write to. */
export function userAgent(contact: string | undefined): string {
  const printable = contact?.replace(/[^ -~]|[()\\]/g, '').trim();
  return `topictrail/${VERSION} (research crawler${printable ? `; ${printable}` : ''})`;
}
