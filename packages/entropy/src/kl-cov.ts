/** KL-cov (Cui et al. 2025), as verl has it. */
import * as tf from '@tensorflow/tfjs';
import {
  defineStep,
  meanOver,
  type Plugin,
  type Tensors,
  withoutGradient,
  zeroMasked,
} from '@polopt/core';
import { checkShapes, idleOnPolicy, largestAmong, parse, toFloat } from '@polopt/core/internal';
import { driftMetrics } from '@polopt/ppo/internal';
import { z } from 'zod';

import { axes, type CovarianceInput, covariances, quota, quotaSchema } from './covariance.js';

const schema = quotaSchema.extend({
  /** The weight of the penalty on the picked tokens. Default 0.1, as in verl. */
  coefficient: z.number().nonnegative().default(0.1),
});

/** Options of {@link klCovLoss} and {@link klCov}. */
export type KlCovOptions = z.input<typeof schema>;

const pick = (tokens: Tensors<'logProbs' | 'advantages' | 'mask'>, fraction: number): tf.Tensor =>
  withoutGradient(() =>
    largestAmong(covariances(tokens), tokens.mask, quota(tokens.mask, fraction)),
  );

function penalized(
  { logRatio, advantages, picked }: Tensors<'logRatio' | 'advantages' | 'picked'>,
  coefficient: number,
): tf.Tensor {
  // The slope of tf.abs at 0 is −1, which would push every picked token up in a batch's first update.
  const distance = tf.mul(
    logRatio,
    withoutGradient(() => zeroMasked(tf.sign(logRatio), picked)),
  );
  return tf.sub(tf.mul(coefficient, distance), tf.mul(tf.exp(logRatio), advantages));
}

/**
 * The unclipped policy term for each token, with a penalty on those whose
 * `(A − mean A)·(logProbs − mean logProbs)` is highest. Ties with the last are `picked` too. All are `[B,T]`.
 *
 *     loss = −r·A + picked · coefficient·|ln r|
 */
export function klCovLoss(
  input: CovarianceInput,
  options: KlCovOptions = {},
): { loss: tf.Tensor; picked: tf.Tensor } {
  const { fraction, coefficient } = parse('klCovLoss', schema, options);
  checkShapes('klCovLoss', input, axes);
  return tf.tidy(() => {
    const logRatio = zeroMasked(tf.sub(input.logProbs, input.oldLogProbs), input.mask);
    const [advantages, picked] = [zeroMasked(input.advantages, input.mask), pick(input, fraction)];
    return { loss: penalized({ logRatio, advantages, picked }, coefficient), picked };
  });
}

/**
 * {@link klCovLoss} as an algorithm's policy term. verl picks anew in each micro-batch. Here tokens are
 * picked once for the rollout batch, by `oldLogProbs`, so that no split changes them. It reports their
 * share as `kl_cov/picked`.
 */
export function klCov(options: KlCovOptions = {}): Plugin<'advantages'> {
  const settings = parse('klCov', schema, options);
  return defineStep({
    name: 'klCov',
    options: settings,
    needs: ['advantages'],
    provides: ['klCovPicked'],
    refine: ({ oldLogProbs: logProbs, advantages, mask }) => {
      const picked = pick({ logProbs, advantages, mask }, settings.fraction);
      return { klCovPicked: toFloat(picked), metrics: { 'kl_cov/picked': meanOver(picked, mask) } };
    },
    surrogate: ({ klCovPicked: picked, advantages, mask }, model) => ({
      loss: penalized({ ...model, advantages, picked }, settings.coefficient),
      metrics: driftMetrics(model, mask),
    }),
    advise: ({ onPolicy }) => (onPolicy ? idleOnPolicy('klCov', 'penalises nothing') : undefined),
  });
}
