import { createGunzip } from 'node:zlib';

/**
 * A file's bytes, gunzipped if they begin as gzip does. All that comes before a fault is given before the fault is
 * thrown, which a piped stream would not do. A block expands at most a thousandfold, which bounds the memory.
 */
export async function* gunzipped(blocks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  const output: Buffer[] = [];
  let settle: (error?: Error | null) => void = () => {};
  const gunzip = createGunzip()
    .on('data', (chunk: Buffer) => output.push(chunk))
    .on('error', (error) => settle(error))
    .on('end', () => settle());

  async function* step(act: (done: typeof settle) => void): AsyncIterable<Buffer> {
    const error = await new Promise<Error | null | undefined>((resolve) => act((settle = resolve)));
    yield* output.splice(0);
    if (error) throw error;
  }

  let isGzip: boolean | undefined;
  try {
    for await (const block of blocks) {
      isGzip ??= block[0] === 0x1f;
      if (!isGzip) yield block;
      // Zeros after a member end the stream.
      else if (!gunzip.readableEnded) yield* step((done) => gunzip.write(block, done));
    }
    if (isGzip && !gunzip.readableEnded) yield* step(() => gunzip.end());
  } finally {
    gunzip.destroy();
  }
}
