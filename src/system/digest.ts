import { hash } from 'node:crypto';

/** A digest as WARC writes it: `sha256:` and 64 hexadecimal digits. */
export const digestOf = (content: Uint8Array | string): string => `sha256:${hash('sha256', content)}`;
