/** FIPO (arXiv 2603.19835), as its authors' code has it. */
import * as tf from '@tensorflow/tfjs';
import {
  defineStep,
  maxOver,
  meanOver,
  minOver,
  type Plugin,
  reverseScan,
  type Tensors,
  withoutGradient,
  zeroMasked,
} from '@polopt/core';
import {
  checkShapes,
  idleOnPolicy,
  limited,
  parse,
  liveRows,
  rowLengths,
  toBool,
} from '@polopt/core/internal';
import { clipOption } from '@polopt/ppo/internal';
import { z } from 'zod';

const threshold = z.number().gt(1).or(z.literal(Infinity));
const paperDualClip = 10;

const futureSchema = z.strictObject({
  /** τ: a token this many positions later counts half. Default 32. */
  halfLife: z.number().positive().or(z.literal(Infinity)).default(32),
  /** c: a token whose ratio is above this is left out. By default the surrogate's dual clip, or 10. */
  dualClip: threshold.optional(),
});
const weightSchema = futureSchema.extend({
  /** The range of the weight. Default `[1, 1.2]`. The authors' "no clip" is `[0, 10]`. */
  weightRange: z
    .tuple([z.number().nonnegative(), z.number().nonnegative()])
    .readonly()
    .refine(([low, high]) => low <= high, 'Expected [low, high]')
    .default([1, 1.2]),
  /** Where A < 0 and the ratio is above this, the weight is held within [0.8, 1]. Default 10. */
  safetyThreshold: threshold.default(10),
});
const schema = weightSchema.extend({
  /**
   * Whether to drop a response in which two or more tokens have A < 0 and a ratio above `dualClip`.
   * Default true: the authors' code does, though the paper does not say so.
   */
  dropRunaways: z.boolean().default(true),
});

/** Options of {@link futureKl}. */
export type FutureKlOptions = z.input<typeof futureSchema>;
/** Options of {@link fipoWeights}. */
export type FipoWeightOptions = z.input<typeof weightSchema>;
/** Options of {@link fipo}. */
export type FipoOptions = z.input<typeof schema>;

/**
 * How far the policy has moved towards the tokens from each position on (equation 6), in O(T):
 *
 *     F[t] = logRatio[t] + 2^(−1/halfLife)·F[t + 1]
 *
 * A masked token, or one whose ratio is above `dualClip`, adds nothing but still counts as distance.
 * All are `[B,T]`, and there is no gradient.
 */
export function futureKl(
  input: Tensors<'logRatio' | 'mask'>,
  options: FutureKlOptions = {},
): tf.Tensor {
  const { halfLife, dualClip = paperDualClip } = parse('futureKl', futureSchema, options);
  checkShapes('futureKl', input, { mask: 'B T', logRatio: 'B T' });
  return withoutGradient(() => {
    const logRatio = limited(input.logRatio);
    const counts = tf.logicalAnd(toBool(input.mask), tf.lessEqual(logRatio, Math.log(dualClip)));
    return reverseScan(zeroMasked(logRatio, counts), 2 ** (-1 / halfLife));
  });
}

/** Where the advantage is negative and the ratio is above `limit`. */
const runsAway = (
  { logRatio, advantages }: Tensors<'logRatio' | 'advantages'>,
  limit: number,
): tf.Tensor =>
  tf.logicalAnd(tf.less(advantages, 0), tf.greater(limited(logRatio), Math.log(limit)));

/** FIPO's weight on each token's advantage (equation 7): `exp(`{@link futureKl}`)` within `weightRange`. */
export function fipoWeights(
  input: Tensors<'logRatio' | 'advantages' | 'mask'>,
  options: FipoWeightOptions = {},
): tf.Tensor {
  const { weightRange, safetyThreshold, ...future } = parse('fipoWeights', weightSchema, options);
  checkShapes('fipoWeights', input, { mask: 'B T', logRatio: 'B T', advantages: 'B T' });
  return withoutGradient(() => {
    const weights = tf.clipByValue(tf.exp(limited(futureKl(input, future), 80)), ...weightRange);
    return tf.where(runsAway(input, safetyThreshold), tf.clipByValue(weights, 0.8, 1), weights);
  });
}

function build(settings: z.output<typeof schema>, inherited = paperDualClip): Plugin<'advantages'> {
  const { dropRunaways, dualClip = inherited, ...weighting } = settings;
  const [low, high] = settings.weightRange;
  return defineStep({
    name: 'fipo',
    options: { ...settings, dualClip },
    needs: ['advantages'],
    adapt: (steps) => build(settings, clipOption(steps, 'dualClip')),
    weight: ({ oldLogProbs, advantages, mask }, { logProbs }) => {
      const logRatio = tf.sub(logProbs, oldLogProbs);
      const weights = fipoWeights({ logRatio, advantages, mask }, { ...weighting, dualClip });
      const metrics = {
        'fipo/weight_mean': meanOver(weights, mask),
        'fipo/weight/min': minOver(weights, mask),
        'fipo/weight/max': maxOver(weights, mask),
        'fipo/at_low': meanOver(tf.lessEqual(weights, low), mask),
        'fipo/at_high': meanOver(tf.greaterEqual(weights, high), mask),
      };
      return { weights, metrics };
    },
    rejectedLeaveCount: true,
    gate: dropRunaways
      ? ({ oldLogProbs, advantages, mask }, { logProbs }) => {
          const caught = runsAway(
            { logRatio: tf.sub(logProbs, oldLogProbs), advantages },
            dualClip,
          );
          const keep = tf.less(rowLengths(caught), 2);
          const dropped = meanOver(tf.logicalNot(keep), liveRows(mask));
          return { keep, metrics: { 'fipo/dropped': dropped } };
        }
      : undefined,
    advise: ({ onPolicy }) =>
      onPolicy ? idleOnPolicy('fipo', 'changes nothing: FIPO on DAPO is plain DAPO') : undefined,
  });
}

/**
 * FIPO: multiplies each token's policy term by {@link fipoWeights}, which credits a token for the
 * policy's move towards what follows it. Its defaults are the paper's 32B run, on top of {@link dapo}.
 *
 * It needs several updates per rollout batch: on the first, every weight is 1. Dropped responses
 * leave the denominator. It reports `fipo/weight_mean`, `fipo/weight/min` and `max`, the shares
 * `fipo/at_low` and `fipo/at_high` of the range, and `fipo/dropped`.
 */
export const fipo = (options: FipoOptions = {}): Plugin<'advantages'> =>
  build(parse('fipo', schema, options));
