import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { init, type WrappedPdfiumModule } from '@embedpdf/pdfium';
import { Unreadable } from '../shortfall.js';

/** The C functions themselves, without a wrapper's cost at each call, and the memory that they share with us. */
export type Api = {
  readonly [Name in Extract<keyof WrappedPdfiumModule, `FPDF${string}`> as `_${Name}`]: (...args: number[]) => number;
} & {
  readonly HEAPU8: Uint8Array;
  readonly HEAPF32: Float32Array;
  _malloc(size: number): number;
  _free(pointer: number): void;
};

const NEEDS_PASSWORD = 4;
const UNKNOWN_SECURITY = 5;
/** WebAssembly's memory never shrinks, so an instance that has grown past this is let go. */
const KEPT_BYTES = 128 * 1024 * 1024;

let instance: Api | undefined;

async function load(): Promise<Api> {
  const wasmBinary = await readFile(createRequire(import.meta.url).resolve('@embedpdf/pdfium/pdfium.wasm'));
  const wrapped = await init({ wasmBinary } as object);
  wrapped.PDFiumExt_Init();
  return wrapped.pdfium as unknown as Api;
}

export function withMemory<Value>(api: Api, size: number, use: (pointer: number) => Value): Value {
  const pointer = api._malloc(size);
  if (!pointer) throw new Unreadable('reader-limit', 'PDFium ran out of memory');
  try {
    return use(pointer);
  } finally {
    api._free(pointer);
  }
}

export const bytesAt = (api: Api, pointer: number, size: number): Buffer =>
  Buffer.from(api.HEAPU8.buffer, pointer, size);

/** A string from a function that says how many bytes it needs, when given none. */
export function stringFrom(api: Api, fill: (pointer: number, size: number) => number): string {
  const size = fill(0, 0);
  if (size <= 2) return '';
  return withMemory(api, size, (pointer) => {
    fill(pointer, size);
    return bytesAt(api, pointer, size - 2).toString('utf16le');
  });
}

export function withName<Value>(api: Api, name: string, use: (pointer: number) => Value): Value {
  return withMemory(api, name.length + 1, (pointer) => {
    bytesAt(api, pointer, name.length + 1).write(`${name}\0`, 'latin1');
    return use(pointer);
  });
}

/** Opens a PDF for the length of `use`. */
export async function withDocument<Value>(
  bytes: Uint8Array,
  use: (api: Api, document: number) => Promise<Value>,
): Promise<Value> {
  const api = instance ?? (await load());
  // Only an instance that finishes cleanly is used again: a trap may leave its memory in any state.
  instance = undefined;
  const pointer = api._malloc(bytes.length);
  api.HEAPU8.set(bytes, pointer);
  const document = api._FPDF_LoadMemDocument(pointer, bytes.length, 0);
  const error = api._FPDF_GetLastError();
  const value = document ? [await use(api, document)] : [];
  if (document) api._FPDF_CloseDocument(document);
  api._free(pointer);
  if (api.HEAPU8.length <= KEPT_BYTES) instance = api;
  if (document) return value[0] as Value;
  throw error === NEEDS_PASSWORD || error === UNKNOWN_SECURITY
    ? new Unreadable('encrypted')
    : new Error('it is not a valid PDF');
}
