/** Which responses are compared, and the textbook loss on a comparison. */
import * as tf from '@tensorflow/tfjs';
import { type Tensors, withoutGradient } from '@polopt/core';
import { checkAlike, checkShapes, isScored, parse, toFloat } from '@polopt/core/internal';
import { z } from 'zod';

/** The options of the Bradley-Terry loss, for DPO to extend. */
export const bradleyTerrySchema = z.strictObject({
  /** η, the chance that a preference is the wrong way round. Default 0. */
  labelSmoothing: z.number().min(0).lt(0.5).default(0),
});

/** Options of {@link bradleyTerryLoss}. */
export type BradleyTerryOptions = z.input<typeof bradleyTerrySchema>;

/** Where both rows of a pair are among `rows`, which is bool `[B]`. */
export const bothAmong = (rows: tf.Tensor): tf.Tensor =>
  tf.logicalAnd(tf.expandDims(rows, 1), tf.expandDims(rows, 0));

/**
 * Bool `[B,B]`: true at `[i, j]` if the two rows share a group and `scores[i] > scores[j]`. A tie or a
 * NaN makes no pair. A fixed pair is a group of two, with the scores 1 and 0. Both inputs are `[B]`.
 */
export function preferencePairs(input: Tensors<'scores' | 'groupIds'>): tf.Tensor {
  checkShapes('preferencePairs', input, { scores: 'B', groupIds: 'B' });
  return withoutGradient(() => {
    const [scores, { groupIds }] = [toFloat(input.scores), input];
    const sameGroup = tf.equal(tf.expandDims(groupIds, 1), groupIds);
    const beats = tf.greater(tf.expandDims(scores, 1), scores);
    return tf.logicalAnd(tf.logicalAnd(sameGroup, beats), bothAmong(isScored(scores)));
  });
}

/**
 * The loss of each pair for a reward model, from its scores of the two responses, in any one shape:
 *
 *     loss = −(1 − η)·ln σ(chosen − rejected) − η·ln σ(rejected − chosen)
 */
export function bradleyTerryLoss(
  input: Tensors<'chosen' | 'rejected'>,
  options: BradleyTerryOptions = {},
): tf.Tensor {
  const { labelSmoothing } = parse('bradleyTerryLoss', bradleyTerrySchema, options);
  checkAlike('bradleyTerryLoss', input, ['chosen', 'rejected']);
  return tf.tidy(() =>
    logisticLoss(tf.sub(toFloat(input.chosen), toFloat(input.rejected)), labelSmoothing),
  );
}

/** {@link bradleyTerryLoss} of a margin m. It uses −ln σ(−m) = −ln σ(m) + m. */
export const logisticLoss = (margins: tf.Tensor, labelSmoothing: number): tf.Tensor =>
  tf.add(tf.softplus(tf.neg(margins)), tf.mul(labelSmoothing, margins));
