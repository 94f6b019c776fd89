import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../../system/errors.js';
import { counted } from '../../system/printable.js';
import { withStudy } from '../../workspace/open-study.js';
import { drawSample, type SampleOptions } from '../../publish/sample.js';
import { isJudgementsFile } from '../../workspace/judgements-file.js';
import { say } from '../output.js';
import { writeTable, type OutputFlags } from '../table-output.js';
import { viewOf, type ViewFlags } from '../view-flags.js';
import { workspaceOf } from '../workspace.js';

export async function sampleCommand(
  name: string,
  flags: SampleOptions & ViewFlags & OutputFlags,
  command: Command,
): Promise<void> {
  const { out = '-', seed, outcome } = flags;
  if (out !== '-' && existsSync(out) && !out.startsWith('/dev/')) {
    throw new InputError(
      `${out} exists, and may hold coding.`,
      `Name another file, such as ${name}.judgements-2.xlsx.`,
    );
  }
  await withStudy(workspaceOf(command), name, async (open) => {
    const study = open.study(viewOf(flags));
    const round = study.rounds.at(-1)?.label;
    if (round === undefined) throw new InputError(`"${name}" has no finished round.`, `Run "topictrail run ${name}".`);
    const drawn = drawSample(study, open.topic, flags);
    await writeTable(study, drawn, flags);
    const among = `${counted(drawn.population, 'page')} with the outcome ${outcome} in round ${round}`;
    say(`Drew ${drawn.size.toLocaleString('en')} of ${among}, with the seed ${seed}.`);
    if (!isJudgementsFile(name, basename(out)))
      say(`To apply your coding, save it as topics/${name}.judgements.xlsx or .csv.`);
  });
}
