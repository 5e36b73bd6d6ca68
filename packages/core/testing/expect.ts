/** Assertions on tensors, and the recorded vectors. */
import * as tf from '@tensorflow/tfjs';
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';

import { type ErrorCode, PoloptError } from '../src/errors.js';

type Numbers = number | ArrayLike<number> | readonly Numbers[];

const flatten = (x: Numbers): number[] =>
  typeof x === 'number' ? [x] : Array.from(x as ArrayLike<Numbers>).flatMap(flatten);

const read = async (x: tf.Tensor | Numbers) => flatten(x instanceof tf.Tensor ? await x.data() : x);

/** Passes if `|actual − expected| ≤ tolerance · (1 + |expected|)` everywhere. NaN never passes. */
export async function expectClose(
  actual: tf.Tensor | Numbers,
  expected: tf.Tensor | Numbers,
  tolerance = 1e-5,
) {
  if (actual instanceof tf.Tensor && Array.isArray(expected) && Array.isArray(expected[0])) {
    expect(actual.shape.slice(0, 2)).toEqual([expected.length, expected[0].length]);
  }
  const [got, wanted] = [await read(actual), await read(expected)];
  expect(got.length, 'number of values').toBe(wanted.length);
  const misses = wanted
    .map((want, index) => ({ index, want, got: got[index]! }))
    .filter(({ want, got }) =>
      Number.isFinite(want)
        ? !(Math.abs(got - want) <= tolerance * (1 + Math.abs(want)))
        : got !== want,
    );
  expect(misses.slice(0, 5), `${misses.length} values differ by over ${tolerance}`).toEqual([]);
}

/** Passes if nothing is left once the result of `run` is disposed. */
export async function expectNoLeak(run: () => unknown) {
  const before = tf.memory().numTensors;
  tf.dispose((await run()) as tf.TensorContainer);
  expect(tf.memory().numTensors - before, 'tensors leaked').toBe(0);
}

/** Passes if `run` throws a PoloptError of that code and message, and leaks nothing. */
export async function expectRefusal(run: () => unknown, code: ErrorCode, message: RegExp | string) {
  await expectNoLeak(async () => {
    const error = await (async () => {
      await run();
    })().catch((thrown: unknown) => thrown);
    expect(error).toBeInstanceOf(PoloptError);
    expect((error as PoloptError).message).toMatch(message);
    expect((error as PoloptError).code).toBe(code);
  });
}

/** Central differences of a float64 function, as an oracle for gradients. */
export const finiteDifferences = (f: (x: number[]) => number, at: number[], step = 1e-5) =>
  at.map((_, i) => {
    const shifted = (by: number) => f(at.map((x, j) => (i === j ? x + by : x)));
    return (shifted(step) - shifted(-step)) / (2 * step);
  });

/** One recorded call of a peer's function. See `vectors/README.md`. */
export type Vector = { name: string; params: any; inputs: any; expected: any };

export const loadVectors = (name: string): Vector[] =>
  JSON.parse(readFileSync(new URL(`vectors/${name}.json`, import.meta.url), 'utf8')).cases;

/** Each array of a record as a tensor. */
export const tensors = <Key extends string>(arrays: Record<Key, any>) =>
  Object.fromEntries(
    Object.entries(arrays).map(([key, values]) => [key, tf.tensor(values as number[])]),
  ) as Record<Key, tf.Tensor>;
