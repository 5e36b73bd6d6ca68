/**
 * Counter-based random numbers. A stream is named by a seed and a path of integers, such as step,
 * row and position, so there is no generator state to save and no row depends on another.
 */

const twoTo32 = 2 ** 32;

/** The 32-bit finaliser of MurmurHash3: a bijection in which each input bit moves every output bit. */
function scramble(word: number): number {
  let x = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
  return x ^ (x >>> 16);
}

function combine(seed: number, index: number): number {
  const low = scramble((seed % twoTo32) ^ scramble(index + 0x9e3779b9));
  const high = scramble(Math.floor(seed / twoTo32) + scramble(low + index));
  return (high >>> 11) * twoTo32 + (scramble(low ^ high) >>> 0);
}

/** An independent 53-bit seed for the sub-stream at `path`. */
export const deriveSeed = (seed: number, ...path: readonly number[]): number =>
  path.reduce(combine, combine(seed, -1));

/** A repeatable source of numbers, uniform strictly between 0 and 1. */
export function uniformStream(seed: number): () => number {
  const key = deriveSeed(seed);
  let counter = 0;
  return () => ((combine(key, counter++) % twoTo32) + 0.5) / twoTo32;
}

/** `0 … length − 1` in a repeatable random order. */
export function permutation(length: number, seed: number): number[] {
  const next = uniformStream(seed);
  return Array.from({ length }, (_, index) => ({ index, key: next() }))
    .sort((a, b) => a.key - b.key)
    .map(({ index }) => index);
}
