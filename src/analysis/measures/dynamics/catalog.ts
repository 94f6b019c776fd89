// The measures of how pages live and change, from four papers. Each file has a measure and the table that exports it.
// Those of outcomes alone (traces, births) are tallies. The others read texts or links, by way of
// page-texts.ts. A measure that the data cannot support gives `Unsupported`, with the reason, in place of a number.

import type { Table } from '../../tables/table.js';
import { contentDrift } from '../survival/content-drift.js';
import { survival } from '../survival/curves.js';
import { halfLife } from '../survival/half-life.js';
import { linkRot } from '../survival/link-rot.js';
import { lossByAge } from '../survival/loss-by-age.js';
import { activity } from './activity.js';
import { ages, lifetimes, modificationTimes } from './ages.js';
import { weibull } from './change-rates.js';
import { changes } from './changes.js';
import { currency } from './currency.js';
import { dayClusters, dayModels, fTests } from './day-tables.js';
import { depths } from './depths.js';
import { duplicates } from './duplicates.js';
import { links } from './link-graph.js';
import { frequency, pageChanges, predictability } from './page-changes.js';
import { goneIsGone, resurrections } from './reliability.js';
import { siteCoverage } from './site-coverage.js';
import { roundOverlap, shapes, traces } from './traces.js';
import { turnover } from './turnover.js';
import { minorUpdates, updates } from './updates.js';

// prettier-ignore
export const DYNAMICS: readonly Table[] = [
  siteCoverage, survival, halfLife, lossByAge, contentDrift, linkRot,
  // Ntoulas, Cho and Olston
  turnover, changes, pageChanges, frequency, predictability,
  // Bordino and others
  traces, shapes, resurrections, goneIsGone, roundOverlap, duplicates, depths, links,
  // Calzarossa and Tessera
  updates, minorUpdates, activity, dayModels, fTests, dayClusters,
  // Brewington and Cybenko
  ages, lifetimes, modificationTimes, weibull, currency,
];
