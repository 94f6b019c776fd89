import { html } from 'hono/html';
import { errorMessage } from '../../system/errors.js';
import { counted } from '../../system/printable.js';
import type { Html } from '../../report/writers/markup.js';
import { withStudy } from '../../workspace/open-study.js';
import { topicNames } from '../../workspace/topic-file.js';
import type { Workspace } from '../../workspace/workspace.js';
import { reportPath } from '../paths.js';
import { framed } from './frame.js';

async function item(workspace: Workspace, name: string): Promise<Html> {
  const [about, extent] = await withStudy(workspace, name, ({ topic, archive: { rounds } }) => {
    const period = new Set([rounds[0], rounds.at(-1)].map((round) => round?.label));
    return [
      topic.description ?? topic.query,
      rounds.length > 0 ? `${counted(rounds.length, 'round')}, ${[...period].join(' to ')}` : 'No round yet',
    ];
  }).catch((error: unknown) => [errorMessage(error), 'Cannot be read']);
  return html`<li>
    <div>
      <p><a href="${reportPath(name)}">${name}</a></p>
      <p class="address">${about}</p>
    </div>
    <p class="aside">${extent}</p>
  </li>`;
}

export async function homePage(workspace: Workspace): Promise<string> {
  const items = await Promise.all(topicNames(workspace).map((name) => item(workspace, name)));
  const body =
    items.length > 0
      ? html`<ul class="items">
          ${items}
        </ul>`
      : html`<p>
          There is no topic here yet. Define one with <code>topictrail new</code>, or try <code>topictrail demo</code>.
        </p>`;
  return framed(
    { title: 'Studies' },
    html`<main>
      <h1 class="modest">Studies</h1>
      <p class="address">${workspace.dir}</p>
      ${body}
    </main>`,
  );
}
