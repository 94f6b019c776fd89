import { readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Study } from '../../src/analysis/study.js';
import { DAY } from '../../src/system/duration.js';
import { alertsSchema } from '../../src/workspace/alerts.js';
import { chatPayload } from '../../src/alerts/chat.js';
import { changesOf } from '../../src/alerts/changes.js';
import { testAlert } from '../../src/alerts/notices.js';
import { postAlert } from '../../src/alerts/webhook.js';
import { runDue } from '../../src/schedule/run-due.js';
import { statusOf } from '../../src/health/status.js';
import { rowsOf, studyOf, type Seen } from '../support/archive.js';
import { inProcess } from '../support/in-process.js';
import { drawn, onManySites } from '../support/rounds.js';
import { page, send, serve } from '../support/server.js';
import { site, watching } from '../support/site.js';
import { mailServer, movableClock, webhook } from '../support/unattended.js';

function news(rounds: Record<string, Seen>[], settings = {}, searches = {}) {
  const named = (urls: Record<string, Seen>) =>
    Object.fromEntries(Object.entries(urls).map(([name, seen]) => [`http://${name}`, seen]));
  const study = studyOf(rounds.map((urls, i) => ({ label: `${2020 + i}`, urls: named(urls), searches })));
  const { pages, ...rest } = changesOf(study, alertsSchema.parse(settings));
  const lists = Object.entries(pages).map(([kind, { listed }]) => [kind, listed.map(({ url }) => new URL(url).host)]);
  return { ...rest, ...Object.fromEntries(lists), newCount: pages.new.count };
}

const [GONE, WALLED] = [{ outcome: 'inaccessible' }, { outcome: 'unknown' }] as const;
const many = (count: number, host: string, seen: Seen = {}) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`${host}/${i}`, seen]));

describe('the news of a round', () => {
  test('lists each event once, looking past rounds with no evidence', () => {
    const found = news([
      { same: {}, edited: { text: 'a' }, dead: {}, 'long-dead': {}, back: {}, walled: {}, lost: {} },
      { same: WALLED, edited: WALLED, dead: WALLED, 'long-dead': GONE, back: GONE, walled: {}, lost: {} },
      {
        same: {},
        edited: { text: 'b' },
        dead: GONE,
        'long-dead': GONE,
        back: {},
        walled: WALLED,
        lost: { outcome: 'no-match' },
        fresh: {},
        never: GONE,
      },
    ]);
    expect(found).toMatchObject({
      new: ['fresh'],
      changed: ['edited'],
      disappeared: ['dead', 'lost'],
      returned: ['back'],
      matches: 4,
      unknown: 1,
    });
  });

  test('leaves out changes below the threshold', () => {
    const rounds = [
      { slight: { text: 'a b c d' }, great: { text: 'e f g h' } },
      { slight: { text: 'a b c x' }, great: { text: 'e x y z' } },
    ];
    expect(news(rounds, { minChange: 0.5 }).changed).toEqual(['great']);
  });

  test('takes a move to https for no news', () => {
    const moved = { finalUrl: 'http://new/', text: 'same' };
    expect(news([{ old: { text: 'same' } }, { old: moved, 'new/': { text: 'same' } }])).toMatchObject({
      new: [],
      changed: [],
      matches: 1,
    });
  });

  test('calls a site that more than doubles a flood, and lists only the first pages', () => {
    const found = news([many(100, 'big.org'), { ...many(130, 'big.org'), ...many(25, 'www.spam.org') }]);
    expect(found.floods).toEqual([{ site: 'spam.org', count: 25, before: 0 }]);
    expect([found.newCount, found.new.length]).toEqual([55, 50]);
    expect(news([many(100, 'big.org')]).floods).toEqual([]);
  });

  test("tells of an engine's drift, but not from an unfinished search", () => {
    const all = many(10, 'a.org', { sources: ['e'] });
    const rounds = [all, { ...all, ...many(3, 'a.org') }];
    expect(news(rounds, {}, { e: true }).drifts).toEqual([
      { source: 'e', text: expect.stringContaining('e dropped 3 of the 10 matching pages') },
    ]);
    expect(news(rounds, { minDrift: 0.5 }, { e: true }).drifts).toEqual([]);
    expect(news(rounds, {}, { e: false }).drifts).toEqual([]);
  });

  test('says nothing of an engine that merely lags, and tells of its purge in the words of the finding', async () => {
    const lines = (purged: string) => ({
      ...onManySites(80, 'old', 'ab ab ab ab'),
      ...onManySites(20, 'purged', purged),
      ...onManySites(50, 'young', '_ _ b ab'),
    });
    const driftsIn = (study: Study) => changesOf(study, alertsSchema.parse({})).drifts;
    expect(driftsIn(studyOf(drawn('ab ab ab ab', lines('ab ab ab ab'))))).toEqual([]);
    const study = studyOf(drawn('ab ab ab ab', lines('ab ab ab b')));
    const finding = (await rowsOf(study, 'findings')).find(({ claim }) => claim === 'engine-change');
    expect(driftsIn(study)).toEqual([
      {
        source: 'a',
        text: expect.stringContaining(
          `${finding?.text} Of the 150 pages that matched in both rounds, it dropped 20 and caught up 50.`,
        ),
      },
    ]);
  });
});

test('text from the Web makes no mention and no link in a chat', () => {
  const title = '<!channel> @here [pay](http://pay.example) <http://pay.example|bank> www.pay.example &#64;all `';
  const pages = [{ url: 'http://a.example/@channel|Click?x=1&y=2', title }, { url: 'http://bank.example@b.example/' }];
  const sections = [{ kind: 'new', text: title, count: 2, pages }] as const;
  const { text } = chatPayload({ event: 'round', topic: 't', subject: title, sections }) as { text: string };
  const link = '<http://a.example/%40channel%7CClick?x=1&y=2>';
  expect(text).toContain(link);
  expect(text.replace(link, '')).not.toMatch(/[<>[\]`]|@\w|:\/\/|\.example|&#|bank\./);
});

test('a round run by hand mails its summary as plain text, and no secret is kept or shown', async () => {
  const hostile = page('Bees &lt;b&gt; &#13;&#10;Bcc: x@example.org', 'bees '.repeat(80));
  const web = await site({ '/a': 'bees', '/b': 'bees', '/c': (_, response) => send(response, 200, hostile) });
  const [smtp, hook] = [await mailServer(), await webhook()];
  const t = inProcess(watching(web.urls, { alerts: { email: ['ada@example.org'], webhook: true } }));
  t.write(
    '.env',
    Object.entries({ ...smtp.env, ...hook.env })
      .map(([name, value]) => `${name}='${value}'\n`)
      .join(''),
  );
  const said = [(await t.ok('run', 't', '--label', '1')).stderr];
  Object.assign(web.pages, { '/a': 'bees and wasps', '/b': 410 });
  said.push((await t.ok('run', 't', '--label', '2')).stderr, (await t.ok('run', '--due')).stderr);

  expect(smtp.mails.map(({ to }) => to)).toEqual([['ada@example.org'], ['ada@example.org']]);
  expect(smtp.mails[0]!.raw).toMatch(/Content-Type: text\/plain[^]*- Bees <b> Bcc: x@example.org/);
  expect(smtp.mails[1]!.raw).toContain('Subject: [topictrail] t, round 2: 1 changed, 1 disappeared');
  expect(smtp.mails[1]!.raw).toContain(`Disappeared (1):\r\n- Field notes\r\n  ${web.origin}/b (gone)`);
  expect(hook.posts[1].text).toContain(`Changed (1):\n• <${web.origin}/a> Field notes`);

  const files = readdirSync(t.archive, { recursive: true, encoding: 'utf8' }).map((file) => join(t.archive, file));
  const kept = files.filter((file) => statSync(file).isFile()).map((file) => readFileSync(file, 'latin1'));
  expect([...said, ...kept].join()).not.toMatch(/sesame|s3cret/);
});

test('a failed delivery fails no round, and is made at a later call, to that recipient alone', async () => {
  const [smtp, hook, clock] = [await mailServer(), await webhook(), movableClock('2027-01-01')];
  const alerts = { email: ['ada@example.org'], webhook: true };
  const env = { ...smtp.env, ...hook.env };
  const t = watching((await site({ '/a': 'bees' })).urls, { schedule: 'daily', alerts }, { clock, env });
  hook.state.status = 500;
  for (const _ of [1, 2]) {
    expect((await runDue(t.workspace)).get('t')?.kind).toBe('collected');
    clock.pass(1.1 * DAY);
  }
  clock.pass(-DAY);
  expect(statusOf(t.workspace, 't')).toMatchObject({
    alertsWaiting: 2,
    notes: [expect.stringContaining('answered 500')],
  });
  hook.state.status = 200;
  for (const _ of [1, 2]) await runDue(t.workspace);
  expect(hook.subjects()).toEqual(['t, round 2027-01-01: 1 new', 't, round 2027-01-02: no change']);
  expect(smtp.mails).toHaveLength(2);
});

test('with onlyNews a quiet round sends nothing, but a watched page that changes is news though it does not match', async () => {
  const [web, hook] = [await site({ '/a': 'wasps' }), await webhook()];
  const t = inProcess(watching(web.urls, { alerts: { webhook: 'TOPICTRAIL_WEBHOOK_LAB', onlyNews: true } }));
  t.write('.env', `TOPICTRAIL_WEBHOOK_LAB=${hook.url}`);
  await t.ok('run', 't', '--label', '1');
  web.pages['/a'] = 'hornets';
  await t.ok('run', 't', '--label', '2');
  expect(hook.subjects()).toEqual(['t, round 2: 1 changed']);
});

test("a webhook's address in a topic is refused without being repeated", async () => {
  const t = inProcess(watching([], { alerts: { webhook: 'http://127.0.0.1:9/hooks/s3cret' } }));
  const { code, stderr } = await t.run('run', 't');
  expect([code, stderr.includes('.env'), stderr.includes('s3cret')]).toEqual([2, true, false]);
});

test("a login in a webhook's address is sent as basic authentication", async () => {
  const logins: unknown[] = [];
  const { origin } = await serve(({ headers }, response) => (logins.push(headers.authorization), send(response, 200)));
  const env = { TOPICTRAIL_WEBHOOK: origin.replace('//', '//ada:p%40ss@') };
  await postAlert(testAlert('t'), 'TOPICTRAIL_WEBHOOK', watching([], {}, { env }).workspace);
  expect(logins).toEqual([`Basic ${btoa('ada:p@ss')}`]);
});
