import type { Random } from './random.js';

const list = (words: string): string[] => words.trim().split(/\s+/);

const SUBJECTS = [
  'honey nectar harvest jars wax comb flavour market price labels crystals heather clover extractors',
  'mites disease treatment losses winter inspection virus brood hygiene resistance samples acid larvae hornets',
  'pollination orchards crops farmers meadows hedgerows pesticides blossom yields almonds seeds margins forage soil',
  'rooftops cities gardens neighbours permits parks balconies schools volunteers councils allotments trees insurance',
  'queens swarms breeding drones genetics mating colonies nuclei lines temper grafting cells workers islands',
  'history skeps monks archives museums folklore woodcuts manuscripts guilds candles mead customs tools straw',
].map(list);
const VERBS = list('affects needs follows changes protects explains limits supports reveals improves shapes threatens');
const QUALITIES = list(
  'local early careful modern wild small healthy seasonal rare northern shared simple costly quiet',
);
const GENRES = list('notes guide survey report course newsletter questions diary study handbook');

export const SUBJECT_COUNT = SUBJECTS.length;

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Made-up sentences on one subject. They never contain the demo's query. */
export function proseOn(subject: number, random: Random): { title(): string; sentence(): string } {
  const noun = (): string => random.favouring((random.chance(0.8) && SUBJECTS[subject]) || random.favouring(SUBJECTS));
  const thing = (): string => `${random.chance(0.4) ? `${random.favouring(QUALITIES)} ` : ''}${noun()}`;
  return {
    title: () => `${capitalised(thing())}: ${random.favouring(GENRES)}`,
    sentence: () => `The study of ${thing()} ${random.favouring(VERBS)} ${thing()} and ${thing()}.`,
  };
}
