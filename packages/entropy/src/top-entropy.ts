import * as tf from '@tensorflow/tfjs';
import { defineStep, type Plugin, type Tensors, withoutGradient } from '@polopt/core';
import { checkShapes, largestAmong, parse, rowLengths, toFloat } from '@polopt/core/internal';
import { z } from 'zod';

const schema = z.strictObject({
  /** The share of live tokens to keep. Default 0.2, as in the paper. */
  share: z.number().min(0).max(1).default(0.2),
});

/** Options of {@link topEntropyTokens} and {@link topEntropyMask}. */
export type TopEntropyOptions = z.input<typeof schema>;

/**
 * The live tokens whose entropy reaches the `1 − share` quantile of all live ones, as bool `[B,T]`.
 * The quantile is interpolated, as in TRL, and ties with the last one kept are kept too.
 */
export function topEntropyTokens(
  input: Tensors<'entropies' | 'mask'>,
  options: TopEntropyOptions = {},
): tf.Tensor {
  const { share } = parse('topEntropyTokens', schema, options);
  checkShapes('topEntropyTokens', input, { mask: 'B T', entropies: 'B T' });
  return withoutGradient(() => {
    // No value lies between this rank's and the interpolated quantile. The factor keeps a product
    // such as 0.7 × 10 from rounding down.
    const last = tf.relu(tf.sub(tf.sum(rowLengths(input.mask)), 1));
    const rank = tf.floor(tf.mul(last, share * (1 + 2e-7)));
    return largestAmong(input.entropies, input.mask, tf.add(rank, 1));
  });
}

/**
 * Keeps only {@link topEntropyTokens} in the policy term (Wang et al. 2025, "Beyond the 80/20 rule").
 * The others stay in the denominator, as in TRL. TRL picks anew in each micro-batch; here the choice
 * is made once for the rollout batch, so that no split changes it.
 */
export function topEntropyMask(options: TopEntropyOptions = {}): Plugin<'entropies'> {
  const settings = parse('topEntropyMask', schema, options);
  return defineStep({
    name: 'topEntropyMask',
    options: settings,
    needs: ['entropies'],
    provides: ['isTopEntropy'],
    refine: (batch) => ({ isTopEntropy: toFloat(topEntropyTokens(batch, settings)) }),
    gate: ({ isTopEntropy }) => ({ keep: isTopEntropy }),
  });
}
