// `serve`: a read-only web site on this machine, with each study's report and the pages behind its numbers. app.ts has
// the routes, paths.ts their addresses and views/ their HTML. study-cache.ts keeps each study loaded, with an index of
// its pages (page-index.ts) and of its texts (text-index.ts), from which filter.ts selects. No page runs a script.
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { View } from '../analysis/study.js';
import { InputError, errorCode } from '../system/errors.js';
import { topicNames } from '../workspace/topic-file.js';
import type { Workspace } from '../workspace/workspace.js';
import { explorerApp } from './app.js';
import { reportPath } from './paths.js';
import { StudyCache } from './study-cache.js';

export interface ExplorerOptions {
  /** The topic to open at. The default is the only one, or else the list of all. */
  readonly topic?: string;
  /** 0 takes any free port. So does the default, if its own is taken. */
  readonly port?: number;
  readonly view?: View;
}

export interface Explorer {
  readonly url: string;
  readonly close: () => Promise<void>;
}

const HOST = '127.0.0.1';
const DEFAULT_PORT = 8735;

async function listen(server: Server, port: number | undefined): Promise<void> {
  try {
    await once(server.listen(port ?? DEFAULT_PORT, HOST), 'listening');
  } catch (error) {
    if (errorCode(error) !== 'EADDRINUSE' && errorCode(error) !== 'EACCES') throw error;
    if (port === undefined) return listen(server, 0);
    throw new InputError(
      `Port ${port} is in use, or is not available to this user.`,
      'Choose another, or 0 for any free one.',
    );
  }
}

/** Serves a workspace's studies to this machine alone. It resolves once the topic to open at is ready. */
export async function startExplorer(workspace: Workspace, options: ExplorerOptions = {}): Promise<Explorer> {
  const names = topicNames(workspace);
  const { topic = names.length === 1 ? names[0] : undefined, port, view = {} } = options;
  const cache = new StudyCache(workspace, view);
  const answer = getRequestListener(explorerApp(workspace, cache).fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => void answer(request, response));

  async function close(): Promise<void> {
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    await Promise.all([closed, cache.close()]);
  }

  try {
    await listen(server, port);
    if (topic !== undefined) await cache.get(topic);
  } catch (error) {
    await close();
    throw error;
  }
  return {
    url: `http://${HOST}:${(server.address() as AddressInfo).port}${topic === undefined ? '/' : reportPath(topic)}`,
    close,
  };
}
