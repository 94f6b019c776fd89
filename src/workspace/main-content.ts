import type { MainContentReader } from '../analysis/study.js';
import type { ArchiveReader } from '../archive/reader.js';

const MAX_BYTES = 100 * 1024 * 1024;

/** Main content is not stored, so that a round does not pay for it. It is read from the evidence when asked for. */
export const mainContentIn =
  ({ replay }: ArchiveReader): MainContentReader =>
  async (record) => {
    const [{ decodeBody }, { headerOf }, { mainContentOf }] = await Promise.all([
      import('../http/decode.js'),
      import('../http/headers.js'),
      import('../extract/main-content.js'),
    ]);
    const reply = replay.exchange(record);
    const { bytes } = await decodeBody(reply, MAX_BYTES);
    return mainContentOf({ bytes, contentType: headerOf(reply, 'content-type') });
  };
