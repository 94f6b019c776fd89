import { isUtf8 } from 'node:buffer';
import { createRequire } from 'node:module';
import type iconv from 'iconv-lite';

/** A small file as any of Notepad's encodings saves it. */
export function decodeSaved(bytes: Buffer): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder('utf-16le').decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder('utf-16be').decode(bytes);
  if (isUtf8(bytes)) return new TextDecoder().decode(bytes);
  // Loaded only here, as it is rarely needed. Node 20's own decoder gets curly quotes wrong.
  return (createRequire(import.meta.url)('iconv-lite') as typeof iconv).decode(bytes, 'windows-1252');
}
