import { join } from 'node:path';
import { z } from 'zod';
import { replaceFile } from '../system/atomic-file.js';
import { topicSchema } from './schema.js';
import { topicsFolder, type Workspace } from './workspace.js';

/**
 * A topic's `$schema`. It lies beside the topics, so it works offline and moves with them. No topic's name has a dot.
 */
export const EDITOR_SCHEMA = './topic.schema.json';

/** Writes the JSON Schema with which editors complete and check a topic file. */
export function writeEditorSchema(workspace: Workspace): void {
  const schema = z.toJSONSchema(topicSchema(workspace.engines), { io: 'input', target: 'draft-7' });
  replaceFile(join(topicsFolder(workspace), EDITOR_SCHEMA), `${JSON.stringify(schema, null, 2)}\n`);
}
