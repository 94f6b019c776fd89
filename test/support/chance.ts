/** Numbers in [0, 1) that are the same on every run. */
export function seeded(seed: number) {
  let state = Math.imul(seed, 0x9e3779b1);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** So many made-up words, of which a few are common and most are rare. */
export const prose = (words: number, random: () => number) =>
  Array.from({ length: words }, () => (Math.floor(20_000 ** random()) * 7919).toString(36)).join(' ');

export function poisson(mean: number, random: () => number) {
  let count = 0;
  for (let time = -Math.log(1 - random()); time < mean; time -= Math.log(1 - random())) count++;
  return count;
}
