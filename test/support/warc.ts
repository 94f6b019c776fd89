import { gzipSync } from 'node:zlib';

let serial = 0;

export function record(type: string, url: string, block: string | Buffer, fields: Record<string, string> = {}) {
  const bytes = Buffer.from(block);
  const all = {
    'WARC-Type': type,
    'WARC-Target-URI': url,
    'WARC-Date': '2019-05-01T10:00:00Z',
    'WARC-Record-ID': `<urn:test:${(serial += 1)}>`,
    'Content-Length': bytes.length,
    ...fields,
  };
  const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
  return Buffer.concat([Buffer.from(`WARC/1.0\r\n${lines.join('')}\r\n`), bytes, Buffer.from('\r\n\r\n')]);
}

export function reply(status: number, body: string | Buffer = '', headers: Record<string, string> = {}) {
  const lines = Object.entries({ 'Content-Type': 'text/plain', ...headers }).map((pair) => `${pair.join(': ')}\r\n`);
  return Buffer.concat([Buffer.from(`HTTP/1.1 ${status} X\r\n${lines.join('')}\r\n`), Buffer.from(body)]);
}

/** A response record of a text file. */
export const response = (url: string, text: string, fields = {}) => record('response', url, reply(200, text), fields);

/** Records as a crawler writes them, each a gzip member. */
export const warc = (...records: Buffer[]) => Buffer.concat(records.map((each) => gzipSync(each)));
