import { expect, test } from 'vitest';
import { z } from 'zod';
import { sourceSchema } from '../../src/sources/catalog.js';

const complaint = (entry: unknown) => sourceSchema().safeParse(entry).error?.issues[0]?.message;

test('a source is named after its type unless it has a name', () => {
  expect(sourceSchema().parse({ type: 'list', urls: [] })).toMatchObject({ name: 'list', formerNames: [] });
});

test.each([
  [{ type: 'lst' }, 'Did you mean "list"?'],
  [{ type: 'Google' }, '"serpapi" or "serper"'],
  [{ type: 'bing' }, 'retired'],
  [{ name: 'a' }, 'needs a "type"'],
  ['brave', 'is an object'],
  [{ type: 'list', urls: [], name: 'my list' }, 'letters, digits'],
  [{ type: 'list', urls: [], name: 'fate' }, 'column'],
  [{ type: 'list', urls: ['ftp://example.org/'] }, 'not an http or https address'],
])('%j is refused with advice', (entry, advice) => {
  expect(complaint(entry)).toContain(advice);
});

test('every key is described for editors', () => {
  const { oneOf } = z.toJSONSchema(sourceSchema(), { io: 'input' }) as any;
  const keys = oneOf.flatMap((type: any) => Object.entries(type.properties));
  expect(keys.length).toBeGreaterThan(3);
  expect(keys.filter(([, key]: any) => !key.description)).toEqual([]);
});
