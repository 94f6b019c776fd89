import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { APPLICATION_ID, FORMAT_VERSION, emptyDatabase } from '../../src/archive/schema.js';

const page = readFileSync(new URL('../../docs/archive.md', import.meta.url), 'utf8');

test('the format page explains every column of every table', () => {
  const db = emptyDatabase();
  const sql = `SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'`;
  const columns = [...db.eachTuple<[string, string]>(sql)];
  db.close();
  const sections = page.split(/^#+ /m);
  const sectionOn = (table: string) => sections.find((section) => section.split('\n')[0]!.includes(`\`${table}\``));
  expect(columns.filter(([table, column]) => !sectionOn(table)?.includes(`\`${column}\``))).toEqual([]);
  expect(page).toContain(`describes format ${FORMAT_VERSION},`);
  expect(page).toContain(`is ${APPLICATION_ID},`);
});
