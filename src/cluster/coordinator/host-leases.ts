import { randomUUID } from 'node:crypto';
import { unlessAborted } from '../../system/abort.js';
import { KEYS } from '../keys.js';
import type { Membership } from '../membership.js';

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
 * Keeps other coordinators off the hosts at which this one has a job: those of other topics, and the one that
 * resumes this round if we are killed while our jobs still run.
 */
export class HostLeases {
  private readonly owner = randomUUID();
  private readonly held = new Set<string>();

  constructor(private readonly hostDelay: number) {}

  /** Renews the leases for as long as a membership lasts. */
  keepRenewing(membership: Membership): void {
    let beats = 0;
    membership.watch(() => {
      if (beats++ % BEATS_PER_RENEWAL === 0) void this.hold(membership, [...this.held], this.lifetime(membership));
    });
  }

  async take(membership: Membership, host: string): Promise<boolean> {
    const isOurs = await unlessAborted(
      this.hold(membership, [host], this.lifetime(membership)),
      membership.signal,
    ).catch(() => false);
    if (isOurs) this.held.add(host);
    return isOurs;
  }

  /** Others may have the host once its pause is over. */
  release(membership: Membership, host: string, pause: number): void {
    this.held.delete(host);
    void this.hold(membership, [host], pause);
  }

  /** Others may have every host once the workers have stopped. */
  releaseAll(membership: Membership): void {
    void this.hold(membership, [...this.held], BEATS_TO_STOP * membership.member.timing.beat + this.hostDelay);
  }

  private lifetime({ member: { timing } }: Membership): number {
    return timing.takeover + (BEATS_PER_RENEWAL + BEATS_TO_STOP) * timing.beat + this.hostDelay;
  }

  private async hold(membership: Membership, hosts: readonly string[], ms: number): Promise<boolean> {
    if (hosts.length === 0) return true;
    const args = [...hosts.map(KEYS.hostLease), this.owner, String(Math.max(1, Math.ceil(ms)))];
    return (await membership.redis.eval(HOLD, hosts.length, args).catch(membership.end)) === hosts.length;
  }
}
