import { mkdirSync } from 'node:fs';
import type { LowSync } from 'lowdb';
import { lock } from '../archive/lock.js';
import { DAY } from '../system/duration.js';
import { withStudy } from '../workspace/open-study.js';
import type { AlertSettings } from '../workspace/alerts.js';
import { archiveFolder, type Workspace } from '../workspace/workspace.js';
import type { Alert } from '../alerts/alert.js';
import { failureAlert } from '../alerts/notices.js';
import { recipientsOf, stillWanted, tryEach } from '../alerts/outbox.js';
import type { Log } from './log.js';
import { MEMORY_FILE, openMemory, type Memory } from './topic-state.js';
import { explain } from '../system/secrets.js';

const REMIND_AFTER = 7 * DAY;
/** A round older than this is no news: its digest was lost with the memory, or nobody was to be told. */
const NEWS_FOR = 7 * DAY;

const gist = (message: string): string => message.replace(/[\d,]+/g, '0');

/** One topic's memory and alerts, held by one process at a time, so that nothing is sent twice. */
export class Desk {
  readonly memory: Memory;
  private readonly db: LowSync<Memory>;
  private readonly unlock: () => void;
  private saved: string;

  /** Throws `BusyError` if another process holds it. */
  constructor(
    private readonly workspace: Workspace,
    private readonly name: string,
    private readonly log: Log,
    private readonly onWarning: (message: string) => void,
  ) {
    const folder = archiveFolder(workspace, name);
    mkdirSync(folder, { recursive: true });
    this.unlock = lock(folder, 'unattended.lock');
    try {
      const { db, damaged } = openMemory(workspace, name);
      [this.db, this.memory, this.saved] = [db, db.data, damaged ? '' : JSON.stringify(db.data)];
      if (damaged)
        this.warn(
          `archive/${name}/${MEMORY_FILE} was damaged. No round is affected; an alert may be lost or repeated.`,
        );
    } catch (error) {
      this.unlock();
      throw error;
    }
  }

  /** On a full disk the memory cannot be saved, and that is just when an alert must still go out. */
  save(): void {
    const text = JSON.stringify(this.memory);
    if (text === this.saved) return;
    this.saved = text;
    try {
      this.db.write();
    } catch (error) {
      this.warn(`archive/${this.name}/${MEMORY_FILE} could not be saved: ${explain(error, this.workspace.env)}`);
    }
  }

  post(alert: Alert): void {
    const since = this.workspace.clock.now();
    this.memory.outbox.push(...recipientsOf(this.memory.alerts).map((recipient) => ({ ...recipient, alert, since })));
  }

  /** Notes a failure. The same one is told once a week, and a changing one at most once a day. */
  failed(message: string, { beganWork }: { beganWork: boolean }): void {
    const at = this.workspace.clock.now();
    const before = this.memory.failure;
    const { since = at, tries = 0, told } = before ?? {};
    const isNews = !told || at - told.at >= (gist(told.message) === gist(message) ? REMIND_AFTER : DAY);
    const tell = isNews && recipientsOf(this.memory.alerts).length > 0;
    this.memory.failure = { message, since, at, tries: beganWork ? tries + 1 : 0, told: tell ? { at, message } : told };
    if (beganWork || before?.message !== message) this.log.write(`Failed: ${message}`);
    if (tell) this.post(failureAlert(this.workspace, this.name, this.log.label, message, told !== undefined));
  }

  /** Posts the digest of the last round, unless that was done. A crash between a round and its digest loses nothing. */
  async digest(settings: AlertSettings | undefined): Promise<void> {
    if (!settings || recipientsOf(settings).length === 0) return;
    await withStudy(this.workspace, this.name, async (open) => {
      const [last, now] = [open.snapshot.rounds.at(-1), this.workspace.clock.now()];
      if (last?.origin !== 'collected' || last.id === this.memory.digested) return;
      if (now - (last.closedAt ?? 0) > NEWS_FOR) return;
      const { digestOf } = await import('../alerts/summary.js');
      const alert = digestOf(open.topic, open.study(), settings, now);
      if (alert) this.post(alert);
      this.memory.digested = last.id;
    }).catch((error: unknown) => this.warn(`The digest could not be written: ${explain(error, this.workspace.env)}`));
  }

  /** Sends what waits. What cannot be sent is kept for the next call. */
  async send(): Promise<void> {
    const { memory, workspace } = this;
    memory.outbox = stillWanted(memory.outbox, recipientsOf(memory.alerts), workspace.clock.now());
    this.save();
    for await (const { delivery, problem } of tryEach(memory.outbox, workspace)) {
      const { alert, to } = delivery;
      memory.outbox = memory.outbox.flatMap((each) => (each !== delivery ? each : problem ? { ...each, problem } : []));
      this.save();
      const outcome = problem
        ? `could not be sent to ${to}, and will be tried again. ${problem}`
        : `was sent to ${to}.`;
      if (problem) this.onWarning(`An alert ${outcome}`);
      if (!problem || problem !== delivery.problem)
        this.log.write(`The alert "${alert.subject}" ${outcome}`, alert.round);
    }
  }

  /** Whether someone has had every alert so far. */
  get reachesSomeone(): boolean {
    const { alerts, outbox } = this.memory;
    return recipientsOf(alerts).some((recipient) => outbox.every(({ to }) => to !== recipient.to));
  }

  close(): void {
    this.save();
    this.unlock();
  }

  private warn(message: string): void {
    this.log.write(`Warning: ${message}`);
    this.onWarning(message);
  }
}
