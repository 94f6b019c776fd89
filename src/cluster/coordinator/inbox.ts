import { connect, unlessAborted } from '../connection.js';
import { KEYS } from '../keys.js';
import { FRAME_HEAD, frameLength } from '../messages.js';
import type { Membership } from '../membership.js';

/** Puts one worker's frames together again from the pieces in which they came. */
export class Frames {
  private pieces: Buffer[] = [];
  private size = 0;
  private needed = FRAME_HEAD;

  /** Returns the frames that this piece completes. */
  add(piece: Buffer): Buffer[] {
    this.pieces.push(piece);
    this.size += piece.length;
    if (this.size < this.needed) return [];
    const frames = [];
    let rest = this.pieces.length === 1 ? piece : Buffer.concat(this.pieces);
    for (;;) {
      this.needed = rest.length < FRAME_HEAD ? FRAME_HEAD : frameLength(rest);
      if (rest.length < this.needed) break;
      frames.push(rest.subarray(0, this.needed));
      rest = rest.subarray(this.needed);
    }
    // A view would keep a large frame alive.
    this.pieces = rest.length > 0 ? [Buffer.from(rest)] : [];
    this.size = rest.length;
    return frames;
  }
}

/** Puts an empty piece behind all that a worker has sent, to say that no more will come. */
export async function markEnd({ id, redis, member }: Membership, worker: string): Promise<void> {
  const inbox = KEYS.inbox(id);
  await redis
    .multi()
    .rpush(inbox, worker)
    .pexpire(inbox, 2 * member.timing.takeover)
    .exec();
}

/** Takes pieces from the inbox, no faster than `onPiece` deals with them. Rejects when the membership ends. */
export async function readInbox(
  membership: Membership,
  onPiece: (worker: string, piece: Buffer) => void,
): Promise<never> {
  const { id, member, signal } = membership;
  const reader = await connect(member.address, signal);
  try {
    for (;;) {
      // The limit finds out a connection that has gone dead without being closed.
      const timer = setTimeout(() => membership.end(new Error('it does not answer')), member.timing.lease);
      const popping = reader.blpopBuffer(KEYS.inbox(id), member.timing.beat / 1000);
      const popped = await unlessAborted(popping, signal).finally(() => clearTimeout(timer));
      // Every id has the same length.
      if (popped) onPiece(popped[1].toString('latin1', 0, id.length), popped[1].subarray(id.length));
    }
  } finally {
    reader.disconnect();
  }
}
