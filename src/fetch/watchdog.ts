import type { Timer } from '../system/timer.js';

/** A whole download may take this many times the timeout. */
const WHOLE = 4;

/** Calls `onExpiry` once a server has been silent for `timeout`, or has taken four times as long in all. */
export class Watchdog {
  private heardAt: number;
  private deadline: number;
  private cancel: (() => void) | undefined;
  private stopped = false;

  constructor(
    private readonly timer: Timer,
    private readonly timeout: number,
    private readonly onExpiry: () => void,
  ) {
    this.heardAt = timer.now();
    this.deadline = this.heardAt + WHOLE * timeout;
    this.check();
  }

  heard(): void {
    this.heardAt = this.timer.now();
  }

  /** Time that we ourselves make the server wait does not count against it. */
  async suspendDuring(pause: Promise<void>): Promise<void> {
    const left = this.deadline - this.timer.now();
    this.cancel?.();
    this.heardAt = Infinity;
    this.deadline = Infinity;
    await pause;
    this.heard();
    this.deadline = this.heardAt + left;
    this.check();
  }

  stop(): void {
    this.stopped = true;
    this.cancel?.();
  }

  private check(): void {
    if (this.stopped) return;
    this.cancel?.();
    const left = Math.min(this.heardAt + this.timeout, this.deadline) - this.timer.now();
    if (left <= 0) return this.onExpiry();
    // If this process was busy, the reply may be waiting unread, so the sockets are polled before the next check.
    this.cancel = this.timer.after(left, () => setImmediate(() => this.check()));
  }
}
