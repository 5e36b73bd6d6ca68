/** Checks of the values in a step's own columns: counted in its `measure`, refused in its hook. */
import * as tf from '@tensorflow/tfjs';
import { PoloptError } from '@polopt/core';
import { isScored, toFloat } from '@polopt/core/internal';

/** For `values` of any shape, where each equals each of `choices`, along a new last axis. */
export const matches = (values: tf.Tensor, choices: readonly number[]): tf.Tensor =>
  tf.tidy(() => {
    const column = tf.expandDims(toFloat(values), -1);
    return tf.logicalAnd(isScored(column), tf.equal(column, tf.tensor1d([...choices])));
  });

/** How many of `values` are none of `choices`. */
export const countOthers = (values: tf.Tensor, choices: readonly number[]): tf.Tensor =>
  tf.tidy(() => tf.sub(values.size, tf.sum(toFloat(matches(values, choices)))));

/** Throws if any values of a column are not as `expected`. */
export function refuseValues(owner: string, count: number, field: string, expected: string): void {
  if (count === 0) return;
  throw new PoloptError(
    'INVALID_VALUE',
    `${owner}: "${field}" must be ${expected}, which fails for ${count} of its values.`,
  );
}
