/** A whole download may take this many times the timeout. */
const WHOLE = 4;
const LONGEST_TIMER = 2 ** 31 - 1;

/** Calls `onExpiry` once a server has been silent for `timeout`, or has taken four times as long in all. */
export class Watchdog {
  private readonly timeout: number;
  private readonly onExpiry: () => void;
  private heardAt = performance.now();
  private deadline: number;
  private timer: NodeJS.Timeout | undefined;
  private stopped = false;

  constructor(timeout: number, onExpiry: () => void) {
    this.timeout = timeout;
    this.onExpiry = onExpiry;
    this.deadline = this.heardAt + WHOLE * timeout;
    this.check();
  }

  heard(): void {
    this.heardAt = performance.now();
  }

  /** Time that we ourselves make the server wait does not count against it. */
  async excuse(pause: Promise<void>): Promise<void> {
    const left = this.deadline - performance.now();
    clearTimeout(this.timer);
    this.heardAt = this.deadline = Infinity;
    await pause;
    this.heard();
    this.deadline = this.heardAt + left;
    this.check();
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.timer);
  }

  private check(): void {
    if (this.stopped) return;
    clearTimeout(this.timer);
    const left = Math.min(this.heardAt + this.timeout, this.deadline) - performance.now();
    if (left <= 0) return this.onExpiry();
    // If this process was busy, the reply may be waiting unread: let the sockets be polled before judging.
    this.timer = setTimeout(() => setImmediate(() => this.check()), Math.min(Math.ceil(left), LONGEST_TIMER));
  }
}
