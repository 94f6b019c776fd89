import { mkdirSync } from 'node:fs';
import type { LowSync } from 'lowdb';
import type { Alert } from '../alerts/alert.js';
import { failureAlert } from '../alerts/notices.js';
import { recipientsOf, stillWanted, tryEach, type Delivery } from '../alerts/outbox.js';
import { lock } from '../archive/lock.js';
import { isLive } from '../model/facts.js';
import { DAY } from '../system/duration.js';
import { withStudy } from '../workspace/open-study.js';
import { archiveFolder, type Workspace } from '../workspace/workspace.js';
import type { Log } from './log.js';
import { explain } from '../system/secrets.js';
import { TOPIC_STATE_FILE, openTopicState, type TopicState } from './state-files.js';

const REMIND_AFTER = 7 * DAY;
/** An older round gets no summary. Either the state file was lost, or the topic had no recipient at the time. */
const SUMMARISE_WITHIN = 7 * DAY;

/** Two messages that differ only in their numbers report the same failure. */
const withoutNumbers = (message: string): string => message.replace(/[\d,]+/g, '0');

/**
 * Queues and sends one topic's alerts, and keeps the state file that says what was sent. One process at a time has
 * it, so nothing is sent twice.
 */
export class Notifier {
  readonly state: TopicState;
  private readonly db: LowSync<TopicState>;
  private readonly unlock: () => void;
  private readonly shownPath: string;
  private savedJson: string;

  /** Throws `BusyError` if another process has it. */
  constructor(
    private readonly workspace: Workspace,
    private readonly name: string,
    private readonly log: Log,
    private readonly onWarning: (message: string) => void,
  ) {
    const folder = archiveFolder(workspace, name);
    this.shownPath = `archive/${name}/${TOPIC_STATE_FILE}`;
    mkdirSync(folder, { recursive: true });
    this.unlock = lock(folder, 'unattended.lock');
    try {
      const { db, damaged } = openTopicState(workspace, name);
      this.db = db;
      this.state = db.data;
      this.savedJson = damaged ? '' : JSON.stringify(db.data);
      if (damaged) this.warn(`${this.shownPath} was damaged. No round is affected; an alert may be lost or repeated.`);
    } catch (error) {
      this.unlock();
      throw error;
    }
  }

  get hasUntriedAlerts(): boolean {
    return this.state.outbox.some(({ problem }) => problem === undefined);
  }

  /** Whether at least one recipient has had every alert so far. */
  get reachesSomeone(): boolean {
    const { alerts, outbox } = this.state;
    return recipientsOf(alerts).some((recipient) => outbox.every(({ to }) => to !== recipient.to));
  }

  /** It only warns if it fails: on a full disk the state cannot be saved, but the alert must still go out. */
  save(): void {
    const json = JSON.stringify(this.state);
    if (json === this.savedJson) return;
    this.savedJson = json;
    try {
      this.db.write();
    } catch (error) {
      this.warn(`${this.shownPath} could not be saved: ${explain(error, this.workspace.env)}`);
    }
  }

  queue(alert: Alert): void {
    const since = this.workspace.clock.now();
    this.state.outbox.push(...recipientsOf(this.state.alerts).map((recipient) => ({ ...recipient, alert, since })));
  }

  recordSuccess(): Promise<void> {
    this.state.failure = undefined;
    return this.queueSummary();
  }

  /** The same failure gets an alert once a week, and a failure that changes gets at most one a day. */
  recordFailure(error: unknown, { beganWork, round = this.log.round }: { beganWork: boolean; round?: string }): void {
    const message = explain(error, this.workspace.env);
    const at = this.workspace.clock.now();
    const before = this.state.failure;
    const { since = at, tries = 0, told } = before ?? {};
    const isRepeat = told !== undefined && withoutNumbers(told.message) === withoutNumbers(message);
    const isAlertDue = !told || at - told.at >= (isRepeat ? REMIND_AFTER : DAY);
    const shouldAlert = isAlertDue && recipientsOf(this.state.alerts).length > 0;

    this.state.failure = {
      message,
      since,
      at,
      tries: beganWork ? tries + 1 : 0,
      told: shouldAlert ? { at, message } : told,
    };
    if (beganWork || before?.message !== message) this.log.write(`Failed: ${message}`, round);
    if (shouldAlert) this.queue(failureAlert(this.workspace, this.name, round, message, told !== undefined));
  }

  /** Queues the last round's summary, once. Every check calls it, so a crash just after a round loses no summary. */
  async queueSummary(): Promise<void> {
    const { workspace, state } = this;
    const settings = state.alerts;
    if (!settings || recipientsOf(settings).length === 0) return;
    await withStudy(workspace, this.name, async (open) => {
      const last = open.archive.rounds.at(-1);
      const now = workspace.clock.now();
      if (!last || !isLive(last) || last.id === state.digested) return;
      if (now - (last.closedAt ?? 0) > SUMMARISE_WITHIN) return;
      const { summaryAlert } = await import('../alerts/summary.js');
      const alert = summaryAlert(open, settings, now);
      if (alert) this.queue(alert);
      state.digested = last.id;
    }).catch((error: unknown) => this.warn(`The summary could not be written: ${explain(error, workspace.env)}`));
  }

  /** Sends the queued alerts. One that cannot be sent is kept for the next check. */
  async send(): Promise<void> {
    const { state, workspace } = this;
    state.outbox = stillWanted(state.outbox, recipientsOf(state.alerts), workspace.clock.now());
    this.save();
    for await (const { delivery, problem } of tryEach(state.outbox, workspace)) {
      if (problem === undefined) this.recordSent(delivery);
      else this.recordUnsent(delivery, problem);
      this.save();
    }
  }

  close(): void {
    this.save();
    this.unlock();
  }

  private recordSent(delivery: Delivery): void {
    const { alert, to } = delivery;
    this.state.outbox = this.state.outbox.filter((each) => each !== delivery);
    this.log.write(`The alert "${alert.subject}" was sent to ${to}.`, alert.round);
  }

  private recordUnsent(delivery: Delivery, problem: string): void {
    const { alert, to } = delivery;
    const outcome = `could not be sent to ${to}, and will be tried again. ${problem}`;
    this.state.outbox = this.state.outbox.map((each) => (each === delivery ? { ...each, problem } : each));
    this.onWarning(`An alert ${outcome}`);
    if (problem !== delivery.problem) this.log.write(`The alert "${alert.subject}" ${outcome}`, alert.round);
  }

  private warn(message: string): void {
    this.log.write(`Warning: ${message}`);
    this.onWarning(message);
  }
}
