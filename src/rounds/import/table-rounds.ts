import type { ArchiveWriter } from '../../archive/writer.js';
import type { RoundWriter } from '../../archive/round-writer.js';
import { isoDay } from '../../system/clock.js';
import { hasEvidence, isOpen, type Round } from '../../model/facts.js';
import type { SourceProfile } from '../../model/search.js';
import { faultAt } from '../../sheets/grid.js';
import { createSource } from '../../sources/catalog.js';
import { asRecorded, type Topic } from '../../workspace/topic.js';
import type { Workspace } from '../../workspace/workspace.js';
import { requireRoomFor } from './imported.js';
import { LONGEST_ROUND } from './round-dates.js';
import type { DatedRound } from './survey.js';

/** A round that rows are being imported into. */
export interface TargetRound {
  readonly round: RoundWriter;
  readonly label: string;
  readonly date: number;
  readonly isNew: boolean;
  /** Whether it was observed by us or by a crawler, so that a table can only repeat what it holds. */
  readonly isSealed: boolean;
  added: number;
}

function profileOf(workspace: Workspace, topic: Topic, source: string): SourceProfile {
  const definition = topic.sources.find(({ name }) => name === source);
  if (definition) return createSource(definition, workspace).profile;
  return { kind: 'engine', vendor: 'imported', index: source, scope: 'web' };
}

function requireAgreement(round: DatedRound, stored: Round): void {
  const { label, place, date, datedAt, asked, unfinished } = round;
  const advice = 'Give the rows another label, or import them into a new topic.';
  if (datedAt && Math.abs(date - stored.date) > LONGEST_ROUND) {
    throw faultAt(datedAt, `the round "${label}" is already stored, with the date ${isoDay(stored.date)}.`, advice);
  }
  for (const name of asked) {
    const search = stored.searches.find(({ source }) => source === name);
    // A table may add a source only to a round that itself came from a table.
    const isContradicted = search ? search.finished && unfinished.has(name) : hasEvidence(stored);
    if (!isContradicted) continue;
    const fact = search ? `${name} was searched to its end` : `${name} was not asked`;
    throw faultAt(place, `the round "${label}" is already stored, and in it ${fact}.`, advice);
  }
}

/** Starts the rounds that are new, with their searches, and checks the others against what is stored. */
export function targetsFor(
  workspace: Workspace,
  topic: Topic,
  archive: ArchiveWriter,
  rounds: readonly DatedRound[],
): Map<string, TargetRound> {
  const asked = new Set(rounds.flatMap((round) => [...round.asked]));
  for (const { name, formerNames } of topic.sources) if (asked.has(name)) archive.sourceId(name, formerNames);
  const profiles = new Map([...asked].map((name) => [name, profileOf(workspace, topic, name)]));
  const all = archive.rounds();
  const byLabel = new Map(all.map((round) => [round.label, round]));

  function targetFor(round: DatedRound): TargetRound {
    const { label, unfinished } = round;
    const stored = byLabel.get(label);
    const date = stored?.date ?? round.date;
    if (!stored || isOpen(stored)) requireRoomFor(label, date, all, topic);
    if (stored) requireAgreement(round, stored);
    const writer = stored
      ? archive.continueRound(stored)
      : archive.startRound({ label, date, origin: 'table', topic: asRecorded(topic) });
    for (const [source, profile] of profiles) {
      if (!round.asked.has(source) || stored?.searches.some((search) => search.source === source)) continue;
      const problem = unfinished.has(source) ? 'The imported table says that it was unfinished.' : undefined;
      writer.saveSearch({ source, profile, finished: !problem, problem, requests: 0 });
    }
    const isSealed = stored !== undefined && hasEvidence(stored);
    return { round: writer, label, date, isNew: !stored, isSealed, added: 0 };
  }

  return new Map(rounds.map((round) => [round.label, targetFor(round)]));
}
