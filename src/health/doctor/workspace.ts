import { accessSync, constants, existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { unsafeLocation } from '../../archive/location.js';
import { findPrograms } from '../../extract/programs.js';
import { VERSION } from '../../system/version.js';
import { dotEnvFile } from '../../workspace/dot-env.js';
import { EDITOR_SCHEMA } from '../../workspace/editor-schema.js';
import { topicNames } from '../../workspace/topic-file.js';
import { topicsFolder, type Workspace } from '../../workspace/workspace.js';
import { findChromium } from '../../visit/render/chromium.js';
import { tryProgram } from '../../schedule/schedulers/scheduler.js';
import { CONTACT } from '../../schedule/variables.js';
import { note, ok, problem, warning, type Diagnosis } from '../../schedule/diagnosis.js';

const OPEN_TO_OTHERS = 0o077;

function testWriting({ dir }: Workspace): Diagnosis {
  const folder = [join(dir, 'archive'), dir].find(existsSync);
  try {
    accessSync(folder ?? dir, constants.W_OK);
    return ok(`${dir} can be written to.`);
  } catch {
    return problem(folder ? `This user may not write to ${folder}.` : `There is no folder ${dir}.`);
  }
}

/** Notepad adds `.txt` to a name, and a file that is not taken for a topic is never run. */
function testNames(workspace: Workspace): Diagnosis[] {
  const known = new Set([...topicNames(workspace).map((name) => `./${name}.json`), EDITOR_SCHEMA]);
  const files = existsSync(topicsFolder(workspace)) ? readdirSync(topicsFolder(workspace)) : [];
  const strays = files.filter((file) => /^[^.].*\.json(\.txt)?$/i.test(file) && !known.has(`./${file}`));
  return [
    ...strays.map((file) => warning(`topics/${file} is not taken for a topic. Name it like "open-access.json".`)),
    ...(existsSync(join(workspace.dir, '.env.txt')) ? [warning('.env.txt is not read. Rename it ".env".')] : []),
  ];
}

async function testDotEnv({ dir, env }: Workspace): Promise<Diagnosis[]> {
  const file = statSync(dotEnvFile(dir), { throwIfNoEntry: false });
  if (!file?.isFile()) return [];
  const diagnoses: Diagnosis[] = [];
  if (process.platform !== 'win32' && (file.mode & OPEN_TO_OTHERS) !== 0) {
    diagnoses.push(warning('Other users can read the keys in .env. Type: chmod 600 .env'));
  }
  const { stdout } = await tryProgram(
    ['git', '-C', dir, 'ls-files', '--cached', '--others', '--exclude-standard', '.env'],
    env,
  );
  if (stdout.length > 0)
    diagnoses.push(warning('git would publish the keys in .env. Add it to .gitignore, and commit no copy.'));
  return diagnoses;
}

export async function testWorkspace(workspace: Workspace): Promise<Diagnosis[]> {
  const contact = workspace.env[CONTACT];
  const location = unsafeLocation([join(workspace.dir, 'archive')].find(existsSync) ?? workspace.dir);
  return [
    testWriting(workspace),
    ...(location ? [warning(location)] : []),
    contact
      ? ok(`Sites can reach you at ${contact}.`)
      : warning(`Sites cannot tell who is visiting. Write ${CONTACT}=you@example.org in .env.`),
    ...(await testDotEnv(workspace)),
    ...testNames(workspace),
  ];
}

export async function testPrograms({ env }: Workspace): Promise<Diagnosis[]> {
  const { ghostscript, tesseract } = await findPrograms(env);
  const chromium = findChromium(env);
  return [
    ok(`topictrail ${VERSION} on Node ${process.versions.node}.`),
    ghostscript
      ? ok(`Ghostscript ${ghostscript.version}.`)
      : note('Ghostscript is not installed. It reads PostScript files more fully.'),
    tesseract
      ? ok(`Tesseract ${tesseract.version}, for ${tesseract.languages.join(', ')}.`)
      : note('Tesseract is not installed. It reads scans, in topics that set "ocr".'),
    chromium
      ? ok(`Chromium at ${chromium}.`)
      : note('Chromium is not installed. It reads script-only pages, in topics that set "render".'),
  ];
}
