import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import type { Redis } from 'ioredis';
import { systemClock } from '../system/clock.js';
import { safeMessage, type Address } from './address.js';
import { readMemberInfo, type MemberInfo } from './member-info.js';
import { connect, unlessAborted } from './connection.js';
import { KEYS, removeStaleQueues, type Role } from './keys.js';

/** In milliseconds. A member stops work when its `lease` runs out, before others take over. */
export interface Timing {
  readonly beat: number;
  readonly lease: number;
  readonly takeover: number;
}

export const timingFor = (takeover: number): Timing => ({
  beat: Math.ceil(takeover / 15),
  lease: Math.ceil(takeover * 0.8),
  takeover: Math.ceil(takeover),
});

/** A worker or a coordinator. */
export interface Member {
  readonly address: Address;
  readonly role: Role;
  readonly info: MemberInfo;
  readonly timing: Timing;
  /** Ends its last membership. */
  readonly signal: AbortSignal;
  readonly warn: (message: string) => void;
}

/**
 * Renews our entry in our roster, unless it has lapsed, and returns Redis's time and the other roster. An entry is the
 * time of its expiry, a space and a info. Only Redis's clock is used, since the members' clocks differ.
 */
const BEAT = `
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
 * An unbroken stretch of membership, under an id of its own. Whatever might have lost a message ends it: a broken
 * connection, a restart of Redis, a lease that ran out. All work in hand is then dropped, so nothing needs mending, and
 * nothing from one membership can be taken for part of another.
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
  /** From the quickest beat so far. */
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

  /** Throws if the membership is over. It needs no timer, so it also holds in a process that has just been thawed. */
  check(): void {
    if (performance.now() > this.leaseUntil) this.end(new Error('Redis or this process stood still for too long'));
    this.signal.throwIfAborted();
  }

  /** Calls `listener` now and after every beat. */
  watch(listener: () => void): void {
    this.listeners.push(listener);
    listener();
  }

  async beat(): Promise<void> {
    const { role, info, timing } = this.member;
    const rosters = [KEYS.roster(role), KEYS.roster(role === 'workers' ? 'coordinators' : 'workers')];
    const sent = performance.now();
    const asked = this.redis.eval(
      BEAT,
      2,
      ...rosters,
      this.id,
      JSON.stringify(info),
      timing.takeover,
      `${!this.hasJoined}`,
    );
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

  /** Joins the roster, and keeps beating until `work` has wound up after the membership's end. */
  async run(work: (membership: Membership) => Promise<void>, predecessor: string | undefined): Promise<void> {
    const { redis, member, signal } = this;
    const roster = KEYS.roster(member.role);
    const pulse = async (): Promise<void> => {
      this.check();
      if (this.hasJoined) await this.beat();
    };
    const timer = setInterval(() => void pulse().catch(this.end), member.timing.beat);
    try {
      if (predecessor) await unlessAborted(redis.hdel(roster, predecessor), signal);
      await this.beat();
      removeStaleQueues(redis).catch(this.end);
      await work(this);
    } catch (error) {
      this.end(error);
    }
    clearInterval(timer);
    const left = redis.hdel(roster, this.id).then(() => removeStaleQueues(redis));
    // If Redis does not hear of it, the entry expires.
    await unlessAborted(left, AbortSignal.timeout(2 * member.timing.beat)).catch(() => {});
    redis.disconnect();
  }
}

/** Does `work` in one membership after another, until the member's signal aborts. `work` must last as long as its membership. */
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
    if (!hasWarned) member.warn(`Lost touch with ${address.label}: ${safeMessage(reason, address)}. Waiting for it.`);
    hasWarned = true;
    await systemClock.sleep(timing.beat, signal).catch(() => {});
  }
}
