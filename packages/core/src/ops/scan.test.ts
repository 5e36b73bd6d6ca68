import * as tf from '@tensorflow/tfjs';
import fc from 'fast-check';
import { expect, test } from 'vitest';

import { expectClose, expectNoLeak, expectRefusal } from '../../testing/index.js';
import { uniformStream } from '../random.js';
import { centerTokens, rowMean, tokensAfter } from './rows.js';
import { portableReverseScan, reverseScan } from './scan.js';

/** The explicit double sum. */
const summed = (values: number[], decays: number[]) =>
  values.map((_, t) => {
    let [sum, factor] = [0, 1];
    for (let k = t; k < values.length; k++)
      [sum, factor] = [sum + factor * values[k]!, factor * decays[k]!];
    return sum;
  });

async function checkScan(seed: number, rows: number, width: number) {
  const next = uniformStream(seed);
  const grid = (make: () => number) =>
    Array.from({ length: rows }, () => Array.from({ length: width }, () => Math.fround(make())));
  const [values, decays] = [
    grid(() => next() - 0.5),
    grid(() => [0, 1, 0.97, 1][Math.floor(next() ** 0.2 * 4)]!),
  ];
  const expected = values.map((row, i) => summed(row, decays[i]!));
  for (const scan of [reverseScan, portableReverseScan]) {
    await expectClose(scan(tf.tensor(values), tf.tensor(decays)), expected);
  }
}

test('the kernel and the portable scan equal the explicit sum', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.nat(),
      fc.integer({ min: 1, max: 4 }),
      fc.integer({ min: 1, max: 70 }),
      checkScan,
    ),
  );
  await checkScan(1, 2, 1025);
});

test('more rows than a GPU dispatches along one axis', async () => {
  const scanned = reverseScan(tf.ones([70_000, 2]), 0.5);
  await expectClose(tf.min(scanned, 0), [1.5, 1], 0);
  await expectClose(tf.max(scanned, 0), [1.5, 1], 0);
});

test('takes integers and one decay, checks shapes, and leaks nothing', async () => {
  const values = tf.tensor([[1, 2, 4]], undefined, 'int32');
  await expectClose(reverseScan(values, 0.5), [[3, 4, 4]], 0);
  await expectNoLeak(() => reverseScan(values, 0.5));
  const decays = tf.ones([3]);
  await expectRefusal(() => reverseScan(values, decays), 'INVALID_SHAPE', '"decays"');
});

test('row statistics ignore masked positions', async () => {
  const mask = tf.tensor([
    [1, 0, 1],
    [0, 0, 0],
  ]);
  const values = tf.tensor([
    [1, NaN, 4],
    [Infinity, 1, 1],
  ]);
  await expectClose(rowMean(values, mask), [2.5, 0], 0);
  await expectClose(
    tokensAfter(mask),
    [
      [1, 1, 0],
      [0, 0, 0],
    ],
    0,
  );
  await expectClose(
    centerTokens(values, mask).centered,
    [
      [-1.5, 0, 1.5],
      [0, 0, 0],
    ],
    0,
  );
});

test('equal tokens centre to exactly 0', async () => {
  const { centered } = centerTokens(tf.fill([3, 7], 100.1), tf.ones([3, 7]));
  expect(new Set(await centered.data())).toEqual(new Set([0]));
});
