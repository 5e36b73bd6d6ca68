import * as tf from '@tensorflow/tfjs';
import { test } from 'vitest';

import { expectClose } from '../../testing/index.js';
import { groupMax, groupSum, portableReduceGroups } from './groups.js';

const ids = () => tf.tensor1d([2_000_000_001, -4, 2_000_000_001, 2_000_000_002, -4], 'int32');

test('ids may be unordered, sparse, negative or beyond float32', async () => {
  const values = tf.tensor([1, -2, 3, 4, -5]);
  await expectClose(groupSum(values, ids()), [4, -7, 4, 4, -7], 0);
  await expectClose(groupMax(values, ids()), [3, -2, 3, 4, -2], 0);
});

test('a group sum passes each row its group’s gradient', async () => {
  const weighted = (x: tf.Tensor) => tf.sum(tf.mul(groupSum(x, ids()), [1, 10, 100, 7, 20]));
  await expectClose(tf.grad(weighted)(tf.zeros([5])), [101, 30, 101, 7, 30], 0);
});

test('the portable version joins groups across its chunks', async () => {
  const rows = Array.from({ length: 600 }, (_, row) => row);
  const groups = tf.tensor1d(
    rows.map((row) => row % 300),
    'int32',
  );
  const sums = rows.map((row) => 2 * (row % 300) + 300);
  await expectClose(portableReduceGroups(tf.tensor(rows), groups, 'sum'), sums, 0);
});
