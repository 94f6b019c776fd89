/** The same bytes as a Buffer, not copied. */
export const bufferOf = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);

/** A copy of a string. A slice would keep alive the whole page that it was cut from. */
export const detached = (text: string): string => Buffer.from(text, 'utf16le').toString('utf16le');

/** No text has this many zero bytes in a row. */
export const ZEROS = Buffer.alloc(64);

/** Whether a text has a run of zero bytes with more after it, as a lost disk block or a broken download leaves. */
export function hasBlankPart(content: Uint8Array): boolean {
  const bytes = bufferOf(content);
  const start = bytes.indexOf(ZEROS);
  return start >= 0 && bytes.subarray(start).some((byte) => byte !== 0);
}
