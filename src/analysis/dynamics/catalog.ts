import type { Table } from '../tables/table.js';
import { weibull } from './change-rates.js';
import { changes } from './changes.js';
import { currency } from './currency.js';
import { frequency, pageChanges, predictability } from './page-changes.js';
import { halfLife, survival } from './survival.js';
import { roundOverlap, shapes, traces } from './traces.js';
import { turnover } from './turnover.js';

export const DYNAMICS: readonly Table[] = [
  turnover,
  survival,
  halfLife,
  changes,
  pageChanges,
  frequency,
  predictability,
  traces,
  shapes,
  roundOverlap,
  weibull,
  currency,
];
