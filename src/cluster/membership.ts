import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import type { Redis } from 'ioredis';
import { unlessAborted } from '../system/abort.js';
import { systemClock } from '../system/clock.js';
import { SECOND } from '../system/duration.js';
import { safeMessage, type Address } from './address.js';
import { readMemberInfo, type MemberInfo } from './member-info.js';
import { connect } from './connection.js';
import { KEYS, type Role } from './keys.js';

/** In milliseconds. */
export interface Timing {
  /** The time between heartbeats. */
  readonly beat: number;
  /** After this long without a heartbeat, a member stops its own work. */
  readonly lease: number;
  /** After this long, which is longer, the others take over that work. */
  readonly takeover: number;
}

const BEATS_PER_TAKEOVER = 15;
const LEASE_SHARE = 0.8;

export const timingFor = (takeover: number): Timing => ({
  beat: Math.ceil(takeover / BEATS_PER_TAKEOVER),
  lease: Math.ceil(takeover * LEASE_SHARE),
  takeover: Math.ceil(takeover),
});

/** A worker or a coordinator. */
export interface Member {
  readonly address: Address;
  readonly role: Role;
  readonly info: MemberInfo;
  readonly timing: Timing;
  /** Stops the member for good. */
  readonly signal: AbortSignal;
  readonly warn: (message: string) => void;
}

/**
 * Renews our entry among the members, unless it has expired, and returns Redis's time and the other role's members. An
 * entry is its expiry time, a space and a `MemberInfo`. Only Redis's clock is used, since the members' clocks differ.
 */
const HEARTBEAT = `
  local id, info, lifetime, isFirst = ARGV[1], ARGV[2], tonumber(ARGV[3]), ARGV[4] == 'true'
  local time = redis.call('TIME')
  local now = time[1] * 1000 + math.floor(time[2] / 1000)
  local function isLive(entry) return entry and (tonumber(string.match(entry, '^%d+')) or 0) > now end
  if not isFirst and not isLive(redis.call('HGET', KEYS[1], id)) then return false end
  redis.call('HSET', KEYS[1], id, string.format('%.0f', now + lifetime) .. ' ' .. info)
  if redis.call('PTTL', KEYS[1]) < lifetime then redis.call('PEXPIRE', KEYS[1], lifetime) end
  local others, entries = {}, redis.call('HGETALL', KEYS[2])
  for i = 1, #entries, 2 do
    if isLive(entries[i + 1]) then others[#others + 1] = { entries[i], entries[i + 1] }
    else redis.call('HDEL', KEYS[2], entries[i]) end
  end
  return { now, others }`;

/**
 * The time during which a process is connected without a break. Anything that might have lost a message ends it: a
 * broken connection, a restart of Redis, a lease that ran out. The process then drops its work and joins again under a
 * new id. So nothing has to be repaired, and an old message is never taken for a new one.
 */
export class Membership {
  readonly id: string = randomUUID();
  /** The live members of the other role, by id. */
  others: ReadonlyMap<string, MemberInfo> = new Map();
  hasJoined = false;
  private readonly ending = new AbortController();
  readonly signal: AbortSignal = this.ending.signal;
  private readonly listeners: (() => void)[] = [];
  private leaseUntil: number;
  /** How far Redis's clock is from ours, as measured by the quickest heartbeat so far. */
  private sync = { offset: 0, roundTrip: Infinity };

  constructor(
    readonly redis: Redis,
    readonly member: Member,
  ) {
    setMaxListeners(0, this.signal);
    this.leaseUntil = performance.now() + member.timing.lease;
    redis.on('end', () => this.end(new Error('the connection was closed')));
    member.signal.addEventListener('abort', () => this.end(member.signal.reason), { signal: this.signal });
    if (member.signal.aborted) this.end(member.signal.reason);
  }

  readonly end = (reason: unknown): void => this.ending.abort(reason);

  /** Redis's time, which all members can agree on. */
  now(): number {
    return performance.now() + this.sync.offset;
  }

  /** Throws if the membership is over. It uses no timer, so it is right even just after the process was paused. */
  check(): void {
    if (performance.now() > this.leaseUntil) this.end(new Error('Redis or this process stood still for too long'));
    this.signal.throwIfAborted();
  }

  /** Calls `listener` now and after every beat. */
  watch(listener: () => void): void {
    this.listeners.push(listener);
    listener();
  }

  /** Adds to a list. The list lasts longer than its reader's membership, so a reader that is alive has lost nothing. */
  push(key: string, item: string): void {
    const lifetime = 2 * this.member.timing.takeover;
    this.redis.multi().rpush(key, item).pexpire(key, lifetime).exec().catch(this.end);
  }

  /** Takes items from a list, no faster than `onItem` deals with them. Rejects when the membership ends. */
  async consume(key: string, onItem: (item: Buffer) => void): Promise<never> {
    const { address, timing } = this.member;
    // Waiting for an item blocks a connection, so this has one of its own.
    const reader = await connect(address, this.signal);
    try {
      for (;;) {
        // A connection can go dead without being closed.
        const timer = setTimeout(() => this.end(new Error('it does not answer')), timing.lease);
        const popping = reader.blpopBuffer(key, timing.beat / SECOND);
        const popped = await unlessAborted(popping, this.signal).finally(() => clearTimeout(timer));
        if (popped) onItem(popped[1]);
      }
    } finally {
      reader.disconnect();
    }
  }

  async beat(): Promise<void> {
    const { role, info, timing } = this.member;
    const keys = [KEYS.members(role), KEYS.members(role === 'workers' ? 'coordinators' : 'workers')];
    const sent = performance.now();
    const args = [this.id, JSON.stringify(info), timing.takeover, String(!this.hasJoined)];
    const asked = this.redis.eval(HEARTBEAT, keys.length, ...keys, ...args);
    const reply = (await unlessAborted(asked, this.signal)) as [number, [string, string][]] | null;
    if (!reply) this.end(new Error('Redis no longer knows this process'));
    this.check();
    const [now = 0, entries = []] = reply ?? [];
    const roundTrip = performance.now() - sent;
    if (roundTrip < this.sync.roundTrip) this.sync = { offset: now - sent - roundTrip / 2, roundTrip };
    this.hasJoined = true;
    this.leaseUntil = sent + timing.lease;
    this.others = new Map(
      entries.map(([id, entry]) => [id, this.others.get(id) ?? readMemberInfo(entry.slice(entry.indexOf(' ') + 1))]),
    );
    for (const listener of this.listeners) listener();
  }

  /** Joins the members, and sends heartbeats until `work` has returned. `predecessor` is this process's last id. */
  async run(work: (membership: Membership) => Promise<void>, predecessor: string | undefined): Promise<void> {
    const { redis, member, signal } = this;
    const members = KEYS.members(member.role);
    const renew = async (): Promise<void> => {
      this.check();
      if (this.hasJoined) await this.beat();
    };
    const timer = setInterval(() => void renew().catch(this.end), member.timing.beat);
    try {
      if (predecessor) await unlessAborted(redis.hdel(members, predecessor), signal);
      await this.beat();
      await work(this);
    } catch (error) {
      this.end(error);
    }
    clearInterval(timer);
    const left = redis.hdel(members, this.id);
    // If Redis does not hear of it, the entry expires.
    await unlessAborted(left, AbortSignal.timeout(2 * member.timing.beat)).catch(() => {});
    redis.disconnect();
  }
}

/** Does `work` in one membership after another, until the member is stopped. `work` must last as long as each does. */
export async function stayJoined(member: Member, work: (membership: Membership) => Promise<void>): Promise<void> {
  const { address, timing, signal } = member;
  let last: Membership | undefined;
  let hasWarned = false;
  while (!signal.aborted) {
    let reason: unknown;
    try {
      const membership = new Membership(await connect(address, signal), member);
      await membership.run(work, last?.id);
      hasWarned &&= !membership.hasJoined;
      if (membership.hasJoined) last = membership;
      reason = membership.signal.reason;
    } catch (error) {
      reason = error;
    }
    if (signal.aborted) return;
    if (!hasWarned)
      member.warn(`Lost the connection to ${address.label}: ${safeMessage(reason, address)}. Waiting for it.`);
    hasWarned = true;
    await systemClock.sleep(timing.beat, signal).catch(() => {});
  }
}
