import * as tf from '@tensorflow/tfjs';
import { centerTokens, overStd } from '@polopt/core/internal';

/** `(values − mean) / (std + epsilon)` over the live tokens of each group of rows, as `[B,T]`. */
export const standardizeTokens = (
  values: tf.Tensor,
  mask: tf.Tensor,
  groupIds: tf.Tensor,
  settings: Parameters<typeof overStd>[2],
): tf.Tensor =>
  tf.tidy(() => {
    const { centered, squares, sizes } = centerTokens(values, mask, groupIds);
    const pool = { centered, squares: tf.expandDims(squares, 1), sizes: tf.expandDims(sizes, 1) };
    return overStd(centered, pool, settings);
  });
