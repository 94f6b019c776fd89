import { seeded } from '../../src/demo/random.js';

/** Made-up words. The same seed gives the same words, and two seeds share next to none. */
export function prose(seed: number, words = 80) {
  const random = seeded(seed);
  const syllable = () => 'bdfgklmnprstvz'[random.below(14)]! + 'aeiou'[random.below(5)]!;
  return Array.from({ length: words }, () => syllable() + syllable() + syllable()).join(' ');
}
