import * as tf from '@tensorflow/tfjs';
import type { Tensors } from '@polopt/core';
import { isScored, toBool } from '@polopt/core/internal';

/** The live tokens of the rows whose reward is not NaN, as bool `[B,T]`. */
export const scoredTokens = ({ rewards, mask }: Tensors<'rewards' | 'mask'>): tf.Tensor =>
  tf.tidy(() => tf.logicalAnd(toBool(mask), tf.expandDims(isScored(rewards), 1)));

/** `values` where `scored` is set, and NaN, which stands for unscored, elsewhere. */
export const unscoredUnless = (scored: tf.Tensor, values: tf.Tensor): tf.Tensor =>
  tf.tidy(() => tf.where(scored, values, tf.fill(values.shape, NaN)));
