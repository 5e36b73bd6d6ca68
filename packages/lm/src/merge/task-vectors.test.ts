import fc from 'fast-check';
import { expect, test } from 'vitest';

import type { LazyTensors } from '../checkpoint/safetensors.js';
import { dropAndRescale, electedMean, plus, summed, trimmed } from './task-vectors.js';

/** A model with one tensor for each list. */
const vector = (...tensors: number[][]): LazyTensors =>
  new Map(
    tensors.map((values, i) => [
      `t${i}`,
      { shape: [values.length], read: () => Promise.resolve(Float32Array.from(values)) },
    ]),
  );

const flat = async (tensors: LazyTensors | Promise<LazyTensors>) =>
  (await Promise.all([...(await tensors).values()].map(({ read }) => read()))).flatMap((values) => [
    ...values,
  ]);

const ties = async (vectors: LazyTensors[], share: number) =>
  flat(electedMean(await Promise.all(vectors.map((each) => trimmed(each, share)))));

test('task arithmetic adds the scaled sum to the base', async () => {
  const changes = [vector([1, -2], [4]), vector([3, 2], [-8])];
  expect(await flat(plus(vector([10, 20], [30]), summed(changes, 1), 0.5))).toEqual([12, 20, 28]);
});

test('the trim is over the whole model, and keeps the ⌊0.8·D⌋-th smallest', async () => {
  const model = vector([1, -2, 3, 4, 5], [6, -7, -8, 9, 10]);
  expect(await flat(trimmed(model, 0.8))).toEqual([0, 0, 0, 0, 0, 0, 0, -8, 9, 10]);
  expect(await flat(trimmed(model, 0.09))).toEqual(await flat(model));
});

test('its threshold is that of sorting, among ties, zeros and neighbouring floats', () => {
  const value = fc.oneof(
    fc.float({ noNaN: true, noDefaultInfinity: true }),
    fc.integer({ min: -3, max: 3 }),
    fc.nat(70_000).map((steps) => -1 - steps * 2 ** -23),
  );
  const tensor = fc.array(value, { minLength: 1, maxLength: 12 });
  return fc.assert(
    fc.asyncProperty(tensor, tensor, fc.nat(99), async (a, b, percent) => {
      const all = [...a, ...b];
      const sorted = all.map(Math.abs).sort((x, y) => x - y);
      const threshold = sorted[Math.floor((percent / 100) * all.length) - 1] ?? 0;
      expect(await flat(trimmed(vector(a, b), percent / 100))).toEqual(
        all.map((x) => (Math.abs(x) >= threshold ? x : 0)),
      );
    }),
  );
});

test('the election averages the entries that agree with the sum’s sign', async () => {
  // The sums are 5, −1, 0, 0 and −3, so the majority of the model is negative.
  const vectors = [
    vector([4, 1, 2, 0], [-3]),
    vector([2, 1, -2, 0], [0]),
    vector([-1, -3, 0, 0], [0]),
  ];
  expect(await ties(vectors, 0)).toEqual([3, -3, -2, 0, -3]);
  expect(await ties([vector([2, 1]), vector([-2, 1])], 0)).toEqual([2, 1]);
  expect(await ties([vector([2]), vector([-2])], 0)).toEqual([0]);
});

const entries = fc.array(fc.integer({ min: -8, max: 8 }), { minLength: 6, maxLength: 6 });
const experts = fc.array(entries, { minLength: 1, maxLength: 4 });
const split = (values: number[]) => vector(values.slice(0, 2), values.slice(2));

test('order is irrelevant, and TIES never exceeds the largest change', () =>
  fc.assert(
    fc.asyncProperty(experts, fc.constantFrom(0, 0.5, 0.8), async (lists, share) => {
      const vectors = lists.map(split);
      const merged = await ties(vectors, share);
      expect(await ties(vectors.toReversed(), share)).toEqual(merged);
      expect(await flat(summed(vectors.toReversed(), 0.3))).toEqual(
        await flat(summed(vectors, 0.3)),
      );
      for (const [i, value] of merged.entries()) {
        expect(Math.abs(value)).toBeLessThanOrEqual(
          Math.max(...lists.map((list) => Math.abs(list[i]!))),
        );
      }
    }),
  ));

test('identical experts come back from the average and from untrimmed TIES', () =>
  fc.assert(
    fc.asyncProperty(entries, async (values) => {
      const copies = [split(values), split(values), split(values)];
      expect(await flat(summed(copies, 1 / 3))).toEqual(values);
      expect(await ties(copies, 0)).toEqual(values);
    }),
  ));

test('DARE is unbiased, the same on every read, and different for each seed and tensor', async () => {
  const ones = Array<number>(20_000).fill(1);
  const dropped = dropAndRescale(vector(ones, ones), 0.2, 7);
  const values = await flat(dropped);
  expect(new Set(values)).toEqual(new Set([0, 1.25]));
  // An entry's std is 0.5, so that of the mean is 0.0025.
  expect(Math.abs(values.reduce((a, b) => a + b) / values.length - 1)).toBeLessThan(4 * 0.0025);
  expect(await flat(dropped)).toEqual(values);
  expect(values.slice(0, 100)).not.toEqual(values.slice(20_000, 20_100));
  expect(await flat(dropAndRescale(vector(ones, ones), 0.2, 8))).not.toEqual(values);
});
