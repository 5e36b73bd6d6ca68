import * as tf from '@tensorflow/tfjs';
import { expect, test } from 'vitest';

import { expectClose } from '../../testing/index.js';
import {
  cumulativeSum,
  divideOrZero,
  expm1MinusX,
  gatherRows,
  linear,
  sqrtOrZero,
  zeroMasked,
} from './safe.js';

const slope = (f: (x: tf.Tensor) => tf.Tensor, at: tf.TensorLike) =>
  tf.grad((x) => tf.sum(f(x)))(tf.tensor(at));

test('NaN or overflow under the mask reaches neither value nor gradient', async () => {
  const mask = tf.tensor([1, 0]);
  await expectClose(zeroMasked(tf.tensor([1, NaN]), mask), [1, 0], 0);
  const maskedExp = (x: tf.Tensor) => zeroMasked(tf.exp(zeroMasked(x, mask)), mask);
  await expectClose(slope(maskedExp, [0, 100]), [1, 0]);
});

test('dividing by zero gives zero, with a zero gradient', async () => {
  const by = tf.tensor([2, 0]);
  await expectClose(divideOrZero(tf.tensor([1, 3]), by), [0.5, 0], 0);
  await expectClose(
    slope((x) => divideOrZero(x, by), [1, 3]),
    [0.5, 0],
    0,
  );
});

test('dividing integers does not floor', async () => {
  await expectClose(divideOrZero(tf.scalar(1, 'int32'), tf.scalar(2, 'int32')), 0.5, 0);
});

test('eˣ − 1 − x keeps its relative accuracy in value and gradient', async () => {
  const points = [-30, -3, -0.51, -0.49, -1e-2, -1e-4, 1e-7, 1e-4, 0.3, 0.49, 0.51, 4, 20].map(
    Math.fround,
  );
  const ones = points.map(() => 1);
  const exact = points.map((x) => Math.expm1(x) - x);
  await expectClose(tf.div(expm1MinusX(tf.tensor(points)), exact), ones);
  await expectClose(tf.div(slope(expm1MinusX, points), points.map(Math.expm1)), ones);
  await expectClose(expm1MinusX(tf.tensor([0])), [0], 0);
});

test('an embedding look-up adds the gradients of repeated rows', async () => {
  const table = [
    [1, 2],
    [3, 4],
    [5, 6],
  ];
  const indices = tf.tensor([[2, 0, 2]], undefined, 'int32');
  await expectClose(
    gatherRows(tf.tensor(table), indices),
    [
      [
        [5, 6],
        [1, 2],
        [5, 6],
      ],
    ],
    0,
  );
  await expectClose(
    slope((x) => gatherRows(x, indices), table),
    [
      [1, 1],
      [0, 0],
      [2, 2],
    ],
    0,
  );
});

test('a linear layer over a batch axis has a gradient', async () => {
  const layer = (weights: tf.Tensor) => linear(tf.ones([2, 2, 2]), weights);
  expect(layer(tf.ones([2, 3])).shape).toEqual([2, 2, 3]);
  await expectClose(
    slope(layer, [
      [1, 2],
      [3, 4],
    ]),
    [
      [4, 4],
      [4, 4],
    ],
    0,
  );
});

test.each([
  [
    0,
    [
      [4, 6],
      [3, 4],
    ],
  ],
  [
    -1,
    [
      [3, 2],
      [7, 4],
    ],
  ],
])('a running sum along axis %i has the right gradient', async (axis, expected) => {
  const weighted = (x: tf.Tensor) =>
    tf.mul(cumulativeSum(x, axis), [
      [1, 2],
      [3, 4],
    ]);
  await expectClose(
    slope(weighted, [
      [5, 6],
      [7, 8],
    ]),
    expected,
    0,
  );
});

test('the spread of equal values has a gradient of zero', async () => {
  await expectClose(
    slope((x) => sqrtOrZero(tf.moments(x).variance), [1, 1]),
    [0, 0],
    0,
  );
  await expectClose(slope(sqrtOrZero, [4]), [0.25]);
});
