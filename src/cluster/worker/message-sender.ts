import { systemClock } from '../../system/clock.js';
import { KEYS } from '../keys.js';
import { encodeMessage, type WorkerMessage } from '../messages.js';
import type { Membership } from '../membership.js';

/** A coordinator's inbox holds no more than so many pieces of this size: 32 MiB. */
const MAX_PIECES = 64;
const PIECE_BYTES = 512 * 1024;
const CROWDED = MAX_PIECES / 2;
const FIRST_WAIT_MS = 5;
const LONGEST_WAIT_MS = 200;

/** Adds a piece if there is room and the coordinator is still a member, and returns how many the inbox then holds. */
const PUSH = `
  if redis.call('LLEN', KEYS[1]) >= ${MAX_PIECES} or redis.call('HEXISTS', KEYS[2], ARGV[1]) == 0 then return false end
  local pieces = redis.call('RPUSH', KEYS[1], ARGV[2])
  redis.call('PEXPIRE', KEYS[1], ARGV[3])
  return pieces`;

/**
 * Sends messages to one coordinator as a stream of pieces: many small messages to a piece, or many pieces to a body.
 */
export class MessageSender {
  private readonly waiting: { bytes: Uint8Array; readonly onSent?: () => void }[] = [];
  private isSending = false;
  /** How many pieces the inbox held when we last looked. */
  private pieces = 0;

  constructor(
    private readonly membership: Membership,
    private readonly coordinator: string,
    private readonly signal: AbortSignal,
  ) {}

  /** Settles when the message is in Redis, and never if the signal aborts first. */
  send(message: WorkerMessage): Promise<void> {
    return new Promise((onSent) => {
      this.waiting.push(...encodeMessage(message).map((bytes) => ({ bytes })), { bytes: new Uint8Array(), onSent });
      if (!this.isSending) this.drain().catch((error) => this.signal.aborted || this.membership.end(error));
    });
  }

  private async drain(): Promise<void> {
    this.isSending = true;
    while (this.waiting.length > 0) {
      const parts: Uint8Array[] = [Buffer.from(this.membership.id)];
      const sent = [];
      let room = PIECE_BYTES;
      for (let next = this.waiting[0]; next && room > 0; next = this.waiting[0]) {
        const part = next.bytes.subarray(0, room);
        parts.push(part);
        room -= part.length;
        next.bytes = next.bytes.subarray(part.length);
        if (next.bytes.length === 0) sent.push(this.waiting.shift()?.onSent);
      }
      const piece = Buffer.concat(parts);
      // A piece with nothing after the id says that its worker is gone.
      if (piece.length > this.membership.id.length) await this.push(piece);
      for (const onSent of sent) onSent?.();
    }
    this.isSending = false;
  }

  private async push(piece: Buffer): Promise<void> {
    const { membership, coordinator, signal } = this;
    const keys = [KEYS.inbox(coordinator), KEYS.members('coordinators')];
    // The inbox outlasts its coordinator's entry, so a coordinator that finds itself alive has lost nothing.
    const lifetime = 2 * membership.member.timing.takeover;
    do {
      // Asking for room is cheaper than sending a piece that is refused.
      for (let wait = FIRST_WAIT_MS; this.pieces >= CROWDED; wait = Math.min(2 * wait, LONGEST_WAIT_MS)) {
        await systemClock.sleep(wait, signal);
        this.pieces = await membership.redis.llen(KEYS.inbox(coordinator));
      }
      this.pieces = Number((await membership.redis.eval(PUSH, 2, ...keys, coordinator, piece, lifetime)) ?? Infinity);
    } while (this.pieces === Infinity);
  }
}
