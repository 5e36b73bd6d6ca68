import * as tf from '@tensorflow/tfjs';
import { groupSum, rowMean, type Tensors, withoutGradient } from '@polopt/core';
import { checkShapes, groupSizes, overTokens } from '@polopt/core/internal';

/**
 * PIPO's share of an update for each response of a group of n. With b a row's mean advantage:
 *
 *     a = n·b / max(Σ|b|, 1e-6)
 *
 * So the sizes add up to n, whatever the scale of the advantages, and a tied group gets 0. `groupIds`
 * is `[B]`, and the rest are `[B,T]`. Groups may differ in size, which the authors' code refuses.
 */
export function pipoAttribution(input: Tensors<'advantages' | 'mask' | 'groupIds'>): tf.Tensor {
  checkShapes('pipoAttribution', input, { mask: 'B T', advantages: 'B T', groupIds: 'B' });
  const { advantages, mask, groupIds } = input;
  return withoutGradient(() => {
    const means = rowMean(advantages, mask);
    const total = tf.maximum(groupSum(tf.abs(means), groupIds), 1e-6);
    return overTokens(tf.div(tf.mul(groupSizes(groupIds), means), total), mask);
  });
}
