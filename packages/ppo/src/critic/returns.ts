import * as tf from '@tensorflow/tfjs';
import { reverseScan, type Tensors, withoutGradient, zeroMasked } from '@polopt/core';
import {
  checkShapes,
  overTokens,
  parse,
  toBool,
  toFloat,
  tokensAfter,
} from '@polopt/core/internal';
import { z } from 'zod';

/** The option of a discounted sum, for estimators to extend. */
export const returnsSchema = z.strictObject({
  /** The discount from one live token to the next. Default 1. */
  gamma: z.number().min(0).max(1).default(1),
});

/** Options of {@link discountedReturns}. */
export type ReturnsOptions = z.input<typeof returnsSchema>;

/** Discounted sums of the live values from each position on. A masked position costs no discount. */
export const sumOverLive = (values: tf.Tensor, mask: tf.Tensor, discount: number): tf.Tensor =>
  withoutGradient(() => {
    const live = toBool(mask);
    return reverseScan(zeroMasked(toFloat(values), live), tf.where<tf.Tensor>(live, discount, 1));
  });

/**
 * The reward still to come at each token: `G[t] = rewards[t] + gamma·G[next live token]`.
 *
 * `rewards`, `mask` and the result are `[B,T]`. Masked positions, such as tool output, are stepped
 * over and get 0. There is no gradient.
 */
export function discountedReturns(
  input: Tensors<'rewards' | 'mask'>,
  options: ReturnsOptions = {},
): tf.Tensor {
  const { gamma } = parse('discountedReturns', returnsSchema, options);
  checkShapes('discountedReturns', input, { mask: 'B T', rewards: 'B T' });
  const { rewards, mask } = input;
  return withoutGradient(() => zeroMasked(sumOverLive(rewards, mask, gamma), mask));
}

/** `[B,T]`, with each of `values [B]` on its row's last live token and 0 elsewhere. */
export const onLastToken = (values: tf.Tensor, mask: tf.Tensor): tf.Tensor =>
  overTokens(values, tf.logicalAnd(toBool(mask), tf.equal(tokensAfter(mask), 0)));

/** The reward of each token: the outcome on a row's last live token, plus any `tokenRewards`. */
export const rewardsPerToken = ({
  rewards,
  mask,
  tokenRewards,
}: Tensors<'rewards' | 'mask'> & Partial<Tensors<'tokenRewards'>>): tf.Tensor =>
  withoutGradient(() => {
    const outcome = onLastToken(rewards, mask);
    return tokenRewards ? tf.add(outcome, tokenRewards) : outcome;
  });
