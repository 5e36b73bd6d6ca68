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

/** The low and the high word of the key of a seed's stream. */
export function streamKey(seed: number): [low: number, high: number] {
  const key = deriveSeed(seed);
  return [key % twoTo32, Math.floor(key / twoTo32)];
}

/** The {@link uniformStream} that has this key. */
export function keyedStream(low: number, high: number): () => number {
  const key = high * twoTo32 + (low >>> 0);
  let counter = 0;
  return () => ((combine(key, counter++) % twoTo32) + 0.5) / twoTo32;
}

/** A repeatable source of numbers, uniform strictly between 0 and 1. */
export const uniformStream = (seed: number): (() => number) => keyedStream(...streamKey(seed));

/** `0 … length − 1` in a repeatable random order. */
export function permutation(length: number, seed: number): number[] {
  const next = uniformStream(seed);
  return Array.from({ length }, (_, index) => ({ index, key: next() }))
    .sort((a, b) => a.key - b.key)
    .map(({ index }) => index);
}

/** The index at any position of endless passes over `0 … length − 1`, each in a new order. */
export function shuffledPasses(length: number, seed: number): (position: number) => number {
  let pass = { number: -1, order: [] as number[] };
  return (position) => {
    const number = Math.floor(position / length);
    if (pass.number !== number)
      pass = { number, order: permutation(length, deriveSeed(seed, number)) };
    return pass.order[position % length] ?? 0;
  };
}
