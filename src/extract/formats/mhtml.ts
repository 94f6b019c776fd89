import type { Body } from '../../model/document.js';
import { bufferOf } from '../bytes.js';
import type { Context, Result } from '../context.js';
import { joined, lack } from '../shortfall.js';

function decoded(content: string, encoding: string): Buffer {
  if (/base64/i.test(encoding)) return Buffer.from(content, 'base64');
  if (!/quoted-printable/i.test(encoding)) return Buffer.from(content, 'latin1');
  const byte = (_: string, hex?: string): string => (hex ? String.fromCharCode(Number.parseInt(hex, 16)) : '');
  return Buffer.from(content.replace(/=(?:([\da-f]{2})|[ \t]*\r?\n)/gi, byte), 'latin1');
}

/** A page saved as one file by a browser or by Word. */
export async function read({ bytes }: Body, context: Context): Promise<Result> {
  const message = bufferOf(bytes).toString('latin1');
  const boundary = /boundary\s*=\s*(?:"([^"]+)"|([^\s;]+))/i.exec(message);
  if (!boundary) throw new Error('its parts have no boundary');
  const parts = message.split(`--${boundary[1] ?? boundary[2]}`).slice(1);
  const pages = [];
  for (const part of parts) {
    const headEnd = part.search(/\r?\n\r?\n/);
    const head = part.slice(0, headEnd).replace(/\r?\n[ \t]+/g, ' ');
    const contentType = /^content-type:\s*(text\/(?:html|plain).*)/im.exec(head)?.[1];
    const encoding = /^content-transfer-encoding:(.*)/im.exec(head)?.[1] ?? '';
    if (contentType)
      pages.push(await context.readInner({ bytes: decoded(part.slice(headEnd), encoding), contentType }));
  }
  const ending = parts.at(-1)?.startsWith('--') ? {} : lack('damaged', 'the file ends early');
  return { ...joined(pages.filter(({ shortfall }) => shortfall !== 'textless')), title: pages[0]?.title, ...ending };
}
