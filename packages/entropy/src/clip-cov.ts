/** Clip-cov (Cui et al. 2025), as verl has it. */
import * as tf from '@tensorflow/tfjs';
import {
  defineStep,
  meanOver,
  type Plugin,
  type Tensors,
  withoutGradient,
  zeroMasked,
} from '@polopt/core';
import {
  checkShapes,
  deriveSeed,
  largestAmong,
  parse,
  toBool,
  toFloat,
  uniformStream,
} from '@polopt/core/internal';
import { clippedLoss } from '@polopt/ppo';
import { clipSchema } from '@polopt/ppo/internal';
import { z } from 'zod';

import { axes, type CovarianceInput, covariances, quota, quotaSchema } from './covariance.js';

const schema = quotaSchema
  .extend({
    /** A token can be picked only if its covariance is above this. Default 1. */
    covLow: z.number().default(1),
    /** It must also be below this. Default 5. */
    covHigh: z.number().default(5),
    /** For the draw among those that can be picked. Default 0. */
    seed: z.int().nonnegative().default(0),
  })
  .refine(({ covLow, covHigh }) => covLow < covHigh, 'Expected "covLow" below "covHigh"');
const lossSchema = schema.safeExtend(clipSchema.shape);

/** Options of {@link clipCov}. */
export type ClipCovOptions = z.input<typeof schema>;
/** Options of {@link clipCovLoss}. */
export type ClipCovLossOptions = z.input<typeof lossSchema>;

/** A random few of the tokens `among`, whose covariance lies in the band. */
function pick(
  tokens: Tensors<'logProbs' | 'advantages' | 'mask'>,
  among: tf.Tensor,
  { fraction, covLow, covHigh, seed }: z.output<typeof schema>,
): tf.Tensor {
  const values = covariances(tokens);
  const inBand = tf.logicalAnd(tf.greater(values, covLow), tf.less(values, covHigh));
  const lots = tf.tensor(new Float32Array(values.size).map(uniformStream(seed)), values.shape);
  return largestAmong(lots, tf.logicalAnd(toBool(among), inBand), quota(tokens.mask, fraction));
}

/**
 * {@link clippedLoss} for each token, with 0 at the `picked` ones. Those are drawn at random from the
 * tokens that are not clipped, and for which `covLow < (A − mean A)·(logProbs − mean logProbs) < covHigh`.
 * All are `[B,T]`.
 */
export function clipCovLoss(
  input: CovarianceInput,
  options: ClipCovLossOptions = {},
): { loss: tf.Tensor; picked: tf.Tensor } {
  const { clipLow, clipHigh, dualClip, ...picking } = parse('clipCovLoss', lossSchema, options);
  checkShapes('clipCovLoss', input, axes);
  const { logProbs, oldLogProbs, advantages, mask } = input;
  return tf.tidy(() => {
    const ratio = tf.exp(zeroMasked(tf.sub(logProbs, oldLogProbs), mask));
    const live = { ratio, advantages: zeroMasked(advantages, mask) };
    const { loss, clippedLow, clippedHigh } = clippedLoss(live, { clipLow, clipHigh, dualClip });
    const picked = withoutGradient(() => {
      const isFree = tf.logicalNot(tf.logicalOr(clippedLow, clippedHigh));
      return pick(input, tf.logicalAnd(toBool(mask), isFree), picking);
    });
    return {
      loss: zeroMasked(
        loss,
        withoutGradient(() => tf.logicalNot(picked)),
      ),
      picked,
    };
  });
}

/**
 * Takes the tokens that {@link clipCovLoss} would pick out of the recipe's policy term. verl picks anew
 * in each micro-batch. Here they are picked once for the rollout batch, by `oldLogProbs`, so that no split
 * changes them. It reports their share as `clip_cov/picked`.
 */
export function clipCov(options: ClipCovOptions = {}): Plugin {
  const settings = parse('clipCov', schema, options);
  return defineStep({
    name: 'clipCov',
    options: settings,
    provides: ['clipCovPicked'],
    state: { schema: z.strictObject({ draws: z.int().nonnegative() }), initial: { draws: 0 } },
    refine: ({ oldLogProbs: logProbs, advantages, mask }, { state: { draws } }) => {
      const seed = deriveSeed(settings.seed, draws);
      const picked = pick({ logProbs, advantages, mask }, mask, { ...settings, seed });
      return {
        clipCovPicked: toFloat(picked),
        state: { draws: draws + 1 },
        metrics: { 'clip_cov/picked': meanOver(picked, mask) },
      };
    },
    gate: ({ clipCovPicked }) => ({ keep: tf.sub(1, clipCovPicked) }),
  });
}
