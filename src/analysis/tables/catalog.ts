import { InputError } from '../../model/errors.js';
import { suggest } from '../../model/nearest.js';
import { chunks, retrievals } from './chunks.js';
import { classes, coverage } from './classes.js';
import { cohorts } from './cohorts.js';
import { growth } from './growth.js';
import { observations } from './observations.js';
import type { Table } from './table.js';

export const TABLES: readonly Table[] = [observations, classes, coverage, chunks, retrievals, growth, cohorts];

export function tableNamed(name: string): Table {
  const table = TABLES.find((candidate) => candidate.name === name);
  if (table) return table;
  const names = TABLES.map((each) => each.name);
  throw new InputError(`There is no table "${name}".`, suggest(name, names));
}
