import { describe, expect, it } from 'vitest';
import { page } from '../../support/server.js';
import { answer, article, PATH, PROSE, redirect, resultAt, site, visitor } from '../../support/visit.js';

const script = (source: string) => `<script src="${source}"></script>`;

describe('a bot wall', () => {
  const walls = {
    Cloudflare: page('Just a moment...', script('/cdn-cgi/challenge-platform/h/g/orchestrate/chl_page/v1')),
    'Cloudflare, unmarked': page('Attention Required! | Cloudflare', 'Sorry, you have been blocked.'),
    Akamai: page('Access Denied', `You don't have permission to access "${PATH}" on this server. Reference #18.2d3.17`),
    Imperva: '<html><body><iframe src="/_Incapsula_Resource?CWUDNSAI=23">Request unsuccessful.</iframe></body></html>',
    'Imperva, in words': page('Pardon Our Interruption', `Something made us think you were a bot. ${PROSE}`),
    DataDome: `<title>site.test</title><p>Please wait</p>${script('https://ct.captcha-delivery.com/c.js')}`,
    HUMAN: page('Before we go on', '<div id="px-captcha"></div>'),
    Anubis: page('Oh noes', '<script id="anubis_challenge" type="application/json">{}</script>'),
    'AWS WAF': '<html><script>window.gokuProps = {};</script><div id="challenge-container"></div></html>',
    F5: page('Request Rejected', 'The requested URL was rejected. Your support ID is: 1234'),
    'a home-made captcha': page(
      'Library',
      'Please confirm that you are not a robot. <form><div class="g-recaptcha"></div></form>',
    ),
    'a German one': page('Sicherheitsüberprüfung', 'Bitte bestätigen Sie, dass Sie kein Roboter sind.'),
  };

  it.each(Object.entries(walls))('of %s is unknown under any status', async (_, wall) => {
    const statuses = [200, 202, 403, 405, 503];
    const { origin } = await site(Object.fromEntries(statuses.map((status) => [`/${status}`, answer(status, wall)])));
    const { visit } = visitor();
    for (const status of statuses) {
      const { verdict, document } = await visit({ url: `${origin}/${status}` });
      expect([status, verdict.reason, document]).toEqual([status, 'bot-wall', undefined]);
    }
  });

  it('is known by its header alone', async () => {
    expect(await resultAt({ [PATH]: answer(202, '', { 'x-amzn-waf-action': 'challenge' }) })).toBe('bot-wall');
  });

  it('of an unknown kind, at every address, is no soft 404', async () => {
    expect(await resultAt({ '/*': page('Arhoswch', `Gwirio eich porwr. ${script('/gate/challenge.js')}`) })).toBe(
      'bot-wall',
    );
  });

  it('at the end of every redirect is no catch-all', async () => {
    expect(await resultAt({ '/check': walls.Cloudflare, '/papers/*': redirect('/check') })).toBe('bot-wall');
  });

  it.each([
    [
      'quotes one',
      article('Walls say "Enable JavaScript and cookies to continue" to informetrics.', 'Just a moment...'),
    ],
    ['shows its code', article('In informetrics we look for <code>_cf_chl_opt</code>.')],
    ['is a short note on them', page('On walls', 'A wall asks "are you a robot?", which hampers informetrics.')],
    [
      "has a vendor's usual script",
      page('Notes', `${PROSE} informetrics ${script('/cdn-cgi/challenge-platform/scripts/jsd/main.js')}`),
    ],
    [
      'has a contact form',
      page(
        'Contact',
        'Write to us on informetrics. <form><textarea></textarea><div class="g-recaptcha">I\'m not a robot</div></form>',
      ),
    ],
  ])('is not a real page that %s', async (_, body) => {
    expect(await resultAt({ [PATH]: body })).toBe('match');
  });
});

describe('a sign-in page', () => {
  const form = '<form><input name="user"><input type="password"></form>';

  it.each([
    ['in place', { [PATH]: page('Sign in | Informetrics Society', form) }],
    ['in place, in German', { [PATH]: page('Anmelden', form + PROSE) }],
    ['under the title of the paper', { [PATH]: page('Informetrics', `You must be logged in to read this. ${form}`) }],
    ['after a redirect', { [PATH]: redirect('/login'), '/login': page('Library', form + PROSE) }],
    [
      'that asks for a name first',
      { [PATH]: redirect('/sso/start?next=x'), '/sso/*': page('Welcome', '<input name="mail">') },
    ],
    [
      'to which every address leads',
      { '/door': page('Portal', `Members. ${form} ${PROSE.slice(0, 200)}`), '/papers/*': redirect('/door') },
    ],
    [
      'that asks for consent',
      { '/consent*': page('Your privacy', PROSE), '/papers/*': redirect('/consent?continue=x') },
    ],
  ])('%s is unknown', async (_, routes) => {
    expect(await resultAt(routes)).toBe('sign-in');
  });

  it('is not a real page with a login box at its side', async () => {
    expect(await resultAt({ [PATH]: article(`informetrics <aside>Please log in ${form}</aside>`) })).toBe('match');
    const short = page('Informetrics', `${PROSE.slice(0, 170)} <aside>Log in ${form}</aside>`);
    expect(await resultAt({ [PATH]: redirect('/moved'), '/moved': short })).toBe('match');
  });

  it('is not an article about signing in', async () => {
    const body = article('informetrics', 'Sign in with care');
    expect(await resultAt({ [PATH]: redirect('/how-to-login'), '/how-to-login': body })).toBe('match');
  });
});

describe('a parked domain', () => {
  async function resultOn(path: string, routes: Parameters<typeof site>[0]) {
    return visitor().result(`http://informetrics.test:${(await site(routes)).port}${path}`);
  }

  it.each([
    page('informetrics.test is for sale', 'Make an offer today.'),
    page('informetrics.test', 'This domain may be for sale. Related searches: informetrics'),
    page('Welcome', `${PROSE} Buy this domain. ${PROSE} informetrics`),
    page('informetrics.test', 'Good news, this premium domain is up for sale.'),
    page('informetrics.test', 'This web page is parked.'),
    page('informetrics.test', 'Diese Domain steht zum Verkauf!'),
    '<html><head><script>window.onload=function(){window.location.href="/lander"}</script></head></html>',
  ])('is gone at its root and below: %#', async (body) => {
    expect([await resultOn('/', { '/*': body }), await resultOn(PATH, { '/*': body })]).toEqual(['parked', 'parked']);
  });

  it("is gone when it forwards to a seller's page", async () => {
    const seller = await site({ '/buy': page('informetrics.test is for sale', PROSE.repeat(9)) });
    expect(
      await resultOn('/', { '/*': redirect(`http://seller.test:${seller.port}/buy`), '/robots.txt': answer(404) }),
    ).toBe('parked');
  });

  it('is not a real page about parking', async () => {
    const body = article(
      'This domain is for sale, they say, and informetrics loses a page.',
      'This domain is for sale',
    );
    expect([await resultOn('/', { '/': body }), await resultOn(PATH, { [PATH]: body })]).toEqual(['match', 'match']);
  });
});
