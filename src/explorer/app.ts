import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { Hono, type Context, type MiddlewareHandler } from 'hono';
import { html } from 'hono/html';
import type { Selection } from '../analysis/wording.js';
import { MAYBE_BREAK } from '../model/document.js';
import { InputError, TopictrailError } from '../system/errors.js';
import { securityPolicy } from '../report/writers/markup.js';
import { storyOf, type Episode } from '../workspace/url-story.js';
import { topicNames } from '../workspace/topic-file.js';
import type { Workspace } from '../workspace/workspace.js';
import { asDownload, bodyOf, extensionOf, hitsAsCsv } from './downloads.js';
import { select, type Hit } from './filter.js';
import { selectionIn } from './paths.js';
import type { StudyCache, IndexedStudy } from './study-cache.js';
import { diffPage } from './views/diff.js';
import { framed, notice } from './views/frame.js';
import { homePage } from './views/home.js';
import { listPage } from './views/list.js';
import { EXPLORER_STYLE } from './views/style.js';
import { keptIn, urlPage, wasRead, type UrlDetails } from './views/url.js';

/** How long a search waits for the text index before it answers with what there is. */
const INDEX_WAIT_MS = 120;

// Any port will do, so that the explorer can be reached through an SSH tunnel.
const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

const HEADERS = {
  'Content-Security-Policy': `${securityPolicy(EXPLORER_STYLE)}; frame-ancestors 'none'`,
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'no-referrer',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Cross-Origin-Opener-Policy': 'same-origin',
  'X-DNS-Prefetch-Control': 'off',
  'Cache-Control': 'no-store',
};

/** A site can point its own name at 127.0.0.1 and then read what answers. The Host header then has that name. */
const guard: MiddlewareHandler = async (context, next) => {
  for (const [name, value] of Object.entries(HEADERS)) context.header(name, value);
  if (!LOOPBACK.test(context.req.header('host') ?? '')) {
    return context.text('The explorer answers only as 127.0.0.1 or localhost.\n', 403);
  }
  if (context.req.method !== 'GET' && context.req.method !== 'HEAD') {
    return context.text('The explorer is read-only.\n', 405, { Allow: 'GET, HEAD' });
  }
  // For Back, Chromium keeps even a `no-store` page as it was left, with a form that no longer fits its list. It loads
  // the page again only if a cookie has changed. Nothing reads this one.
  context.header('Set-Cookie', `topictrail=${randomUUID()}; Path=/topics; HttpOnly; SameSite=Strict`);
  return next();
};

class NotFoundError extends TopictrailError {}

function found<T>(value: T | undefined, message: string): T {
  if (value === undefined) throw new NotFoundError(message);
  return value;
}

const episodeIn = ({ episodes }: UrlDetails, label: string | undefined): Episode =>
  found(
    episodes.find(({ round }) => round.label === label),
    `This URL was not part of a round "${label ?? ''}".`,
  );

function hitsOrFault(indexed: IndexedStudy, selection: Selection): Hit[] | InputError {
  try {
    return select(indexed, selection);
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

function statusFor(error: Error): 400 | 404 | 500 {
  if (error instanceof NotFoundError) return 404;
  return error instanceof InputError ? 400 : 500;
}

function errorPage(context: Context, error: Error): Promise<Response> {
  const status = statusFor(error);
  const title = status === 404 ? 'Not found' : 'This cannot be shown';
  const advice = error instanceof TopictrailError ? error.advice : undefined;
  return context.html(
    framed(
      { title },
      html`<main>
        <h1 class="modest">${title}</h1>
        ${notice(error.message, advice)}
      </main>`,
    ),
    status,
  );
}

export function explorerApp(workspace: Workspace, cache: StudyCache): Hono {
  function studyOf({ req }: Context): Promise<IndexedStudy> {
    const name = req.param('topic');
    const known = topicNames(workspace).find((each) => each === name);
    return cache.get(found(known, `There is no topic "${name}".`));
  }

  async function detailsOf(context: Context): Promise<UrlDetails> {
    const indexed = await studyOf(context);
    const { study, open } = indexed;
    const id = Number(context.req.param('id'));
    const url = study.page(id)?.urls.find((each) => each.id === id)?.url;
    const story = url === undefined ? undefined : storyOf(study, open.topic, url);
    return { ...found(story, 'There is no such URL in this study.'), indexed, id };
  }

  return new Hono({ strict: false })
    .use(guard)
    .get('/', (context) => context.html(homePage(workspace)))
    .get('/topics/:topic', async (context) => {
      const { name, report } = await studyOf(context);
      return context.html(framed({ title: name, topic: name, tab: 'Report' }, report));
    })
    .get('/topics/:topic/pages', async (context) => {
      const selection = selectionIn(context.req.query());
      if (selection.text !== undefined) {
        const { texts } = await studyOf(context);
        await Promise.race([texts.built, setTimeout(INDEX_WAIT_MS)]);
      }
      const indexed = await studyOf(context);
      const hits = hitsOrFault(indexed, selection);
      if (selection.text !== undefined && indexed.texts.progress < 1 && !indexed.texts.failure)
        context.header('Refresh', '3');
      const page = Number.parseInt(context.req.query('page') ?? '', 10) || 1;
      return context.html(listPage(indexed, selection, hits, page), hits instanceof Error ? 400 : 200);
    })
    .get('/topics/:topic/pages.csv', async (context) => {
      const indexed = await studyOf(context);
      const selection = selectionIn(context.req.query());
      // A CSV file has no way to say that it is incomplete, so it waits for the whole index.
      if (selection.text !== undefined) await indexed.texts.built;
      if (selection.text !== undefined && indexed.texts.failure) throw indexed.texts.failure;
      return context.body(
        hitsAsCsv(indexed, select(indexed, selection)),
        200,
        asDownload('pages.csv', 'text/csv; charset=utf-8'),
      );
    })
    .get('/topics/:topic/urls/:id{\\d{1,15}}', async (context) => context.html(urlPage(await detailsOf(context))))
    .get('/topics/:topic/urls/:id{\\d{1,15}}/diff', async (context) => {
      const details = await detailsOf(context);
      const read = details.episodes.filter(wasRead).map(({ round }) => round.label);
      const { from = read[0], to = read.at(-1) } = context.req.query();
      found(read[0], 'No text of this URL was ever read.');
      return context.html(diffPage(details, episodeIn(details, from), episodeIn(details, to)));
    })
    .get('/topics/:topic/urls/:id{\\d{1,15}}/text', async (context) => {
      const details = await detailsOf(context);
      const text = found(
        episodeIn(details, context.req.query('round')).observation.text,
        'No text was read in that round.',
      );
      return context.text(details.indexed.study.facts.text(text).replaceAll(MAYBE_BREAK, ''));
    })
    .get('/topics/:topic/urls/:id{\\d{1,15}}/original', async (context) => {
      const details = await detailsOf(context);
      const episode = episodeIn(details, context.req.query('round'));
      const record = found(keptIn(episode)?.record, 'No reply was kept in that round.');
      const name = `${details.id}-${episode.round.label}.${extensionOf(episode.observation.type)}`;
      return context.body(await bodyOf(details.indexed, record.id), 200, asDownload(name));
    })
    .notFound((context) => errorPage(context, new NotFoundError('There is no such page.')))
    .onError((error, context) => errorPage(context, error));
}
