import { randomUUID } from 'node:crypto';
import { unlessAborted } from '../connection.js';
import { KEYS } from '../keys.js';
import type { Term } from '../term.js';

/** Holds for a time those hosts that are free or already ours, and returns how many. */
const HOLD = `
  local held = 0
  for _, key in ipairs(KEYS) do
    if (redis.call('GET', key) or ARGV[1]) == ARGV[1] then
      redis.call('SET', key, ARGV[1], 'PX', ARGV[2])
      held = held + 1
    end
  end
  return held`;

/** Workers stop within this many beats of their coordinator's end. */
const BEATS_TO_STOP = 3;
const BEATS_PER_RENEWAL = 3;

/**
 * Keeps other coordinators off the hosts at which this one has a job: those of other topics, and its own successor
 * should it be killed while its jobs run on.
 */
export class Claims {
  private readonly owner = randomUUID();
  private readonly held = new Set<string>();

  constructor(private readonly hostDelay: number) {}

  /** Renews the claims for as long as a term lasts. */
  keepUp(term: Term): void {
    let beats = 0;
    term.watch(() => {
      if (beats++ % BEATS_PER_RENEWAL === 0) void this.hold(term, [...this.held], this.lifetime(term));
    });
  }

  async take(term: Term, host: string): Promise<boolean> {
    const isOurs = await unlessAborted(this.hold(term, [host], this.lifetime(term)), term.signal).catch(() => false);
    if (isOurs) this.held.add(host);
    return isOurs;
  }

  /** Others may have the host once its pause is over. */
  release(term: Term, host: string, pause: number): void {
    this.held.delete(host);
    void this.hold(term, [host], pause);
  }

  /** Others may have every host once the workers have stopped. */
  releaseAll(term: Term): void {
    void this.hold(term, [...this.held], BEATS_TO_STOP * term.member.timing.beat + this.hostDelay);
  }

  private lifetime({ member: { timing } }: Term): number {
    return timing.takeover + (BEATS_PER_RENEWAL + BEATS_TO_STOP) * timing.beat + this.hostDelay;
  }

  private async hold(term: Term, hosts: readonly string[], ms: number): Promise<boolean> {
    if (hosts.length === 0) return true;
    const args = [...hosts.map(KEYS.claim), this.owner, String(Math.max(1, Math.ceil(ms)))];
    return (await term.redis.eval(HOLD, hosts.length, args).catch(term.end)) === hosts.length;
  }
}
