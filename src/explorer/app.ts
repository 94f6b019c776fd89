import { setTimeout } from 'node:timers/promises';
import { Hono, type Context } from 'hono';
import { html } from 'hono/html';
import { MAYBE_BREAK } from '../model/document.js';
import { InputError, TopictrailError } from '../system/errors.js';
import type { Selection } from '../report/model.js';
import { storyOf, type Episode } from '../workspace/url-story.js';
import { topicNames } from '../workspace/topic-file.js';
import type { Workspace } from '../workspace/workspace.js';
import { asDownload, bodyOf, extensionOf, hitsAsCsv } from './downloads.js';
import { select, type Hit } from './filter.js';
import { guard } from './guard.js';
import { selectionIn } from './paths.js';
import type { Shelf, Volume } from './shelf.js';
import { diffPage } from './views/diff.js';
import { framed, trouble } from './views/frame.js';
import { homePage } from './views/home.js';
import { listPage } from './views/list.js';
import { keptIn, urlPage, wasRead, type Subject } from './views/url.js';

/** How long a search waits for the text index before it answers with what there is. */
const PATIENCE_MS = 120;

class Missing extends TopictrailError {}

function found<T>(value: T | undefined, message: string): T {
  if (value === undefined) throw new Missing(message);
  return value;
}

const episodeIn = ({ episodes }: Subject, label: string | undefined): Episode =>
  found(
    episodes.find(({ round }) => round.label === label),
    `This URL was no part of a round "${label ?? ''}".`,
  );

function hitsOrFault(volume: Volume, selection: Selection): Hit[] | InputError {
  try {
    return select(volume, selection);
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

function errorPage(context: Context, error: Error): Promise<Response> {
  const status = error instanceof Missing ? 404 : error instanceof InputError ? 400 : 500;
  const title = status === 404 ? 'Not found' : 'This cannot be shown';
  const advice = error instanceof TopictrailError ? error.advice : undefined;
  return context.html(
    framed(
      { title },
      html`<main>
        <h1 class="modest">${title}</h1>
        ${trouble(error.message, advice)}
      </main>`,
    ),
    status,
  );
}

export function explorerApp(workspace: Workspace, shelf: Shelf): Hono {
  function volumeOf({ req }: Context): Promise<Volume> {
    const name = req.param('topic');
    return shelf.take(
      found(
        topicNames(workspace).find((each) => each === name),
        `There is no topic "${name}".`,
      ),
    );
  }

  async function subjectOf(context: Context): Promise<Subject> {
    const volume = await volumeOf(context);
    const { study, open } = volume;
    const id = Number(context.req.param('id'));
    const url = study.page(id)?.urls.find((each) => each.id === id)?.url;
    const story = url === undefined ? undefined : storyOf(study, open.topic, url);
    return { ...found(story, 'There is no such URL in this study.'), volume, id };
  }

  return new Hono({ strict: false })
    .use(guard)
    .get('/', (context) => context.html(homePage(workspace)))
    .get('/topics/:topic', async (context) => {
      const { name, report } = await volumeOf(context);
      return context.html(framed({ title: name, topic: name, tab: 'Report' }, report));
    })
    .get('/topics/:topic/pages', async (context) => {
      const selection = selectionIn(context.req.query());
      if (selection.text !== undefined) {
        const { texts } = await volumeOf(context);
        await Promise.race([texts.built, setTimeout(PATIENCE_MS)]);
      }
      const volume = await volumeOf(context);
      const hits = hitsOrFault(volume, selection);
      if (selection.text !== undefined && volume.texts.progress < 1 && !volume.texts.failure)
        context.header('Refresh', '3');
      const page = Number.parseInt(context.req.query('page') ?? '', 10) || 1;
      return context.html(listPage(volume, selection, hits, page), hits instanceof Error ? 400 : 200);
    })
    .get('/topics/:topic/pages.csv', async (context) => {
      const [volume, selection] = [await volumeOf(context), selectionIn(context.req.query())];
      // A file cannot say that it is partial.
      if (selection.text !== undefined) await volume.texts.built;
      if (selection.text !== undefined && volume.texts.failure) throw volume.texts.failure;
      return context.body(
        hitsAsCsv(volume, select(volume, selection)),
        200,
        asDownload('pages.csv', 'text/csv; charset=utf-8'),
      );
    })
    .get('/topics/:topic/urls/:id{\\d{1,15}}', async (context) => context.html(urlPage(await subjectOf(context))))
    .get('/topics/:topic/urls/:id{\\d{1,15}}/diff', async (context) => {
      const subject = await subjectOf(context);
      const read = subject.episodes.filter(wasRead).map(({ round }) => round.label);
      const { from = read[0], to = read.at(-1) } = context.req.query();
      found(read[0], 'No text of this URL was ever read.');
      return context.html(diffPage(subject, episodeIn(subject, from), episodeIn(subject, to)));
    })
    .get('/topics/:topic/urls/:id{\\d{1,15}}/text', async (context) => {
      const subject = await subjectOf(context);
      const text = found(
        episodeIn(subject, context.req.query('round')).observation.text,
        'No text was read in that round.',
      );
      return context.text(subject.volume.study.facts.text(text).replaceAll(MAYBE_BREAK, ''));
    })
    .get('/topics/:topic/urls/:id{\\d{1,15}}/original', async (context) => {
      const subject = await subjectOf(context);
      const episode = episodeIn(subject, context.req.query('round'));
      const record = found(keptIn(episode)?.record, 'No reply was kept in that round.');
      const name = `${subject.id}-${episode.round.label}.${extensionOf(episode.observation.type)}`;
      return context.body(await bodyOf(subject.volume, record.id), 200, asDownload(name));
    })
    .notFound((context) => errorPage(context, new Missing('There is no such page.')))
    .onError((error, context) => errorPage(context, error));
}
