// Leaves a round out of every count and schedule, and takes that back. Nothing is erased.
import { ArchiveReader } from '../archive/reader.js';
import type { DiscardedRound } from '../archive/stores/discards.js';
import { withArchiveWriter } from '../archive/writer.js';
import { isOpen, type Round } from '../model/facts.js';
import { InputError } from '../system/errors.js';
import { suggest } from '../system/nearest.js';
import { sum } from '../system/sum.js';
import { readTopic, requireTopic } from '../workspace/topic-file.js';
import { hasSameQuery } from '../workspace/topic.js';
import { archiveFolder, type Workspace } from '../workspace/workspace.js';

function roundLabelled(
  name: string,
  rounds: readonly Round[],
  discarded: readonly DiscardedRound[],
  label: string,
): Round {
  const round = rounds.find((each) => each.label === label);
  if (round) return round;
  if (discarded.some((each) => each.label === label)) {
    throw new InputError(`The round "${label}" is already discarded.`, 'Add --undo to count it again.');
  }
  const labels = rounds.map((each) => each.label);
  throw new InputError(`"${name}" has no round "${label}".`, labels.length > 0 ? suggest(label, labels) : undefined);
}

/** The round that would be discarded, and how many URLs it has. It changes nothing. */
export function roundToDiscard(workspace: Workspace, name: string, label: string): { round: Round; urls: number } {
  requireTopic(workspace, name);
  const archive = new ArchiveReader(archiveFolder(workspace, name));
  try {
    const rounds = archive.openRound ? [...archive.rounds, archive.openRound] : archive.rounds;
    const round = roundLabelled(name, rounds, archive.discarded, label);
    return { round, urls: sum(Object.values(archive.countOutcomes(round.id))) };
  } finally {
    archive.close();
  }
}

/** An open round is first closed as it stands. Returns how many rounds are left. */
export function discardRound(workspace: Workspace, name: string, label: string): Promise<number> {
  return withArchiveWriter(archiveFolder(workspace, name), workspace.clock, (archive) => {
    const rounds = archive.rounds();
    const round = roundLabelled(name, rounds, archive.discarded(), label);
    archive.commit(() => {
      // The queue belongs to the open round, or to a retry of the last one.
      if (round === (rounds.find(isOpen) ?? rounds.at(-1))) archive.openQueue(() => false).clear();
      if (isOpen(round)) archive.continueRound(round).close();
      archive.discard(round);
    });
    return rounds.length - 1;
  });
}

function requireFits(name: string, round: DiscardedRound, rounds: readonly Round[], workspace: Workspace): void {
  const { label } = round;
  const open = rounds.find(isOpen);
  if (open)
    throw new InputError(`The round "${open.label}" is still open.`, `Finish it with "topictrail run ${name}".`);
  if (rounds.some((other) => other.label === label)) {
    throw new InputError(`Another round now has the label "${label}".`, 'Discard that one first.');
  }
  if (
    !hasSameQuery(readTopic(workspace, name), round) ||
    !rounds.slice(-1).every(({ topic }) => hasSameQuery(topic, round))
  ) {
    throw new InputError(
      `The round "${label}" has another query (${round.topic.query ?? 'none'}), ` +
        'so it cannot be counted with the topic.',
      `Put that query back in topics/${name}.json, and discard the rounds that have the new one.`,
    );
  }
}

/** Of several discarded rounds with this label, it restores the one that was discarded last. */
export function restoreRound(workspace: Workspace, name: string, label: string): Promise<void> {
  requireTopic(workspace, name);
  return withArchiveWriter(archiveFolder(workspace, name), workspace.clock, (archive) => {
    const discarded = archive.discarded();
    const round = discarded.findLast((each) => each.label === label);
    if (!round) {
      const labels = discarded.map((each) => each.label);
      const advice = labels.length > 0 ? suggest(label, labels) : 'No round is discarded.';
      throw new InputError(`"${name}" has no discarded round "${label}".`, advice);
    }
    requireFits(name, round, archive.rounds(), workspace);
    archive.commit(() => archive.restore(round));
  });
}
