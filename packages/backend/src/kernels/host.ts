import type { GroupOperation } from '@polopt/core/internal';
import * as tf from '@tensorflow/tfjs';

const combiners: Record<GroupOperation, (a: number, b: number) => number> = {
  sum: (a, b) => a + b,
  max: Math.max,
};

/** `reduceGroups` in linear time and float64, for backends whose tensors the host can read at once. */
export const reduceGroupsOnHost: tf.KernelFunc = ({ inputs, attrs }) => {
  const { values, groupIds } = inputs as { values: tf.Tensor; groupIds: tf.Tensor };
  const combine = combiners[attrs?.operation as GroupOperation];
  const ids = groupIds.dataSync();
  const totals = new Map<number | undefined, number>();
  values.dataSync().forEach((value, row) => {
    const total = totals.get(ids[row]);
    totals.set(ids[row], total === undefined ? value : combine(total, value));
  });
  return tf.tensor1d(Float32Array.from(ids, (id) => totals.get(id) ?? NaN));
};
