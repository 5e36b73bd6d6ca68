/** What clip-cov and KL-cov share (Cui et al. 2025): the tokens whose updates take entropy away fastest. */
import * as tf from '@tensorflow/tfjs';
import { divideOrZero, type Tensors, zeroMasked } from '@polopt/core';
import { rowLengths, toFloat } from '@polopt/core/internal';
import { z } from 'zod';

/** The option that both have. */
export const quotaSchema = z.strictObject({
  /** The share of live tokens that is picked, though always at least one. Default 0.0002, as in verl. */
  fraction: z.number().positive().max(1).default(0.0002),
});

/** The shapes that both plain functions take. */
export const axes = { mask: 'B T', logProbs: 'B T', oldLogProbs: 'B T', advantages: 'B T' };

/**
 * The input of both plain functions.
 *
 * @inline
 */
export type CovarianceInput = Tensors<'logProbs' | 'oldLogProbs' | 'advantages' | 'mask'>;

/** `(A − mean A)·(logProbs − mean logProbs)`, with the means over all live tokens. */
export function covariances({
  logProbs,
  advantages,
  mask,
}: Tensors<'logProbs' | 'advantages' | 'mask'>): tf.Tensor {
  const centered = (given: tf.Tensor): tf.Tensor => {
    const values = zeroMasked(toFloat(given), mask);
    return tf.sub(values, divideOrZero(tf.sum(values), tf.sum(rowLengths(mask))));
  };
  return tf.mul(centered(advantages), centered(logProbs));
}

/** How many tokens to pick. The small factor keeps a product such as 0.7 × 10 from rounding down. */
export const quota = (mask: tf.Tensor, fraction: number): tf.Tensor =>
  tf.maximum(tf.floor(tf.mul(tf.sum(rowLengths(mask)), fraction * (1 + 2e-7))), 1);
