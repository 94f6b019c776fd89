import { expect, test } from 'vitest';
import { runRound } from '../../src/rounds/collect/round.js';
import { withStudy } from '../../src/workspace/open-study.js';
import { writeRounds } from '../support/archive.js';
import { LOOPBACK } from '../support/cli.js';
import { beesWorkspace } from '../support/exchange.js';
import { serve } from '../support/server.js';

const [A, MOVED, B, SPAM] = [
  'http://a.example/',
  'https://a.example/new',
  'https://b.example/1',
  'http://x.spam.example/',
];

function judgedBy(sheet: string) {
  const space = beesWorkspace();
  writeRounds(space.archive, [
    { label: '2024', urls: { [A]: {}, [B]: {}, [SPAM]: {} } },
    { label: '2025', urls: { [A]: { finalUrl: MOVED }, [MOVED]: {}, [B]: { outcome: 'unknown' }, [SPAM]: {} } },
  ]);
  space.write('topics/bees.judgements.csv', sheet);
  return space;
}

const fates = (space: ReturnType<typeof beesWorkspace>, view = {}) => space.lines('classes', 'round url fate', view);

test('excludes a site, and a page by any of its URLs, without altering the facts', async () => {
  const space = judgedBy(`URL;Site;Code;Coder\n;spam.example;"Spam; Exclude";ana\n${MOVED};;exclude;ana\n`);
  expect(await fates(space)).toEqual([`2024 ${B} trel`, `2025 ${B} unknown`]);
  expect(await fates(space, { withoutJudgements: true })).toHaveLength(6);
});

test('corrects a verdict in one round, and a URL overrules its site', async () => {
  const space = judgedBy(
    `url or site,verdict,round\nb.example/1,No match,2025\nexample,match,2025\n${A},inaccessible,2025`,
  );
  expect(await space.lines('cohorts', 'round trel inaccessible noMatch')).toEqual(['2024 3 0 0', '2025 1 1 1']);
});

test('breaks fates down by code, and keeps pages by code', async () => {
  const space = judgedBy(`url,code\n${A},"Blog; personal"\n${B},ｂlog.\n${SPAM},\n`);
  expect(await space.lines('codes', 'round code trel unknown', { from: '2025' })).toEqual([
    '2025 1 0',
    '2025 blog 1 0',
    '2025 personal 1 0',
  ]);
  expect(await fates(space, { codes: ['personal'] })).toEqual([`2024 ${A} trel`, `2025 ${A} trel`]);
  await expect(fates(space, { codes: ['blgo'] })).rejects.toThrow('No judgement in use gives the code "blgo"');
});

test('counts what was applied, and shows what was not', async () => {
  const space = judgedBy(
    `url,code,verdict,round\nsite:spam.example,exclude\n${B},blog,match,2025\nhttp://c.example/,exclude`,
  );
  expect(await withStudy(space.workspace, 'bees', (open) => open.study().judgementCounts())).toMatchObject({
    rows: 3,
    applied: 2,
    excludedPages: 1,
    correctedVerdicts: 1,
    codedPages: 1,
  });
  expect(await space.lines('judgements', 'pages url site')).toEqual([
    '0 http://c.example/',
    `1 ${B}`,
    '1 spam.example',
  ]);
});

test.each([
  [`url,code\n${A},exlude`, 'row 2: the code "exlude" is nearly "exclude"'],
  [`url,code\n${A},no-match`, 'row 2: "no-match" is a verdict'],
  [`url,verdict\n${A},match`, 'row 2: its verdict has no round'],
  [`url,verdict,round\n${A},match,2052`, 'row 2: there is no round "2052"'],
  [`url,verdict,round\n${A},match,2025\na.example,unknown,2025`, 'row 3: its verdict differs from that of'],
  [`url,code\n,blog`, 'row 2: its url is empty'],
  [`${A},exclude`, 'has no header'],
])('refuses %j', async (sheet, message) => {
  await expect(fates(judgedBy(sheet))).rejects.toThrow(message);
});

test('a round leaves stopped URLs alone, revisits corrected ones, and outlives a faulty row', async () => {
  const { origin, asked } = await serve((request, response) => {
    response.writeHead(/^\/\d$/.test(request.url!) ? 200 : 404, { 'Content-Type': 'text/plain' }).end('bees');
  });
  const space = beesWorkspace({ fetch: LOOPBACK, sources: [{ type: 'list', urls: [`${origin}/2`] }] });
  await space.import(`round,url,outcome\n2020,${origin}/1,match\n2020,${origin}/3,no-match\n2020,${origin}/4,match`);
  space.write(
    'topics/bees.judgements-ana.csv',
    `url,code,verdict,round\n${origin}/1,stop\nnonsense,stop\n${origin}/2,stop\n${origin}/3,,match,2020`,
  );
  const warnings: string[] = [];
  await runRound(space.workspace, 'bees', { onProgress: (p) => p.kind === 'warning' && warnings.push(p.message) });
  expect(asked.filter((path) => /^\/\d$/.test(path)).sort()).toEqual(['/3', '/4']);
  expect(warnings).toEqual([expect.stringContaining('row 3: "nonsense"')]);
});

test('finds a round whose label a spreadsheet has respelt as a date', async () => {
  const space = beesWorkspace();
  writeRounds(space.archive, [{ label: '2025-04-03', urls: { [A]: {} } }]);
  space.write('topics/bees.judgements.csv', `url,verdict,round\n${A},no-match,4/3/2025`);
  expect(await space.lines('observations', 'outcome')).toEqual(['no-match']);
});

test.each(['1400', '"1,400"', '1.400', '1400.0', '1.4E+03', '１４００'])(
  "a sample's size may be saved as %s",
  async (size) => {
    const space = judgedBy(`url,code,frame,framePages,stratumPages\n${B},blog,all,${size},1400`);
    expect(await space.lines('code-estimates', 'framePages')).toEqual(['1400']);
  },
);
