import * as tf from '@tensorflow/tfjs';
import { defineStep, type Plugin, type Tensors, withoutGradient } from '@polopt/core';
import { centerGroups, checkShapes, isScored, parse, toFloat } from '@polopt/core/internal';
import { z } from 'zod';

const schema = z.strictObject({
  /** F: a constant that divides the advantages. Default 1. */
  divisor: z.number().positive().default(1),
});

/** Options of {@link gpgAdvantages} and {@link gpg}. */
export type GpgOptions = z.input<typeof schema>;

/**
 * GPG's advantage (Chu et al. 2025), as verl has it: each reward less its group's mean, scaled up to
 * make good the responses that earned nothing.
 *
 *     A = (R − mean(R)) / divisor · responses / max(1, responses whose R is not 0)
 *
 * All are `[B]`, and the counts are over the batch. A NaN reward gets 0 and is in neither count.
 */
export function gpgAdvantages(
  input: Tensors<'rewards' | 'groupIds'>,
  options: GpgOptions = {},
): tf.Tensor {
  const { divisor } = parse('gpgAdvantages', schema, options);
  checkShapes('gpgAdvantages', input, { rewards: 'B', groupIds: 'B' });
  const { rewards, groupIds } = input;
  return withoutGradient(() => {
    const scored = isScored(rewards);
    const earning = tf.logicalAnd(scored, tf.notEqual(toFloat(rewards), 0));
    const correction = tf.div(tf.sum(toFloat(scored)), tf.maximum(tf.sum(toFloat(earning)), 1));
    return tf.mul(centerGroups(rewards, groupIds).centered, tf.div(correction, divisor));
  });
}

/** {@link gpgAdvantages} as an algorithm's estimator. The paper's loss is {@link policyGradient}. */
export function gpg(options: GpgOptions = {}): Plugin {
  const settings = parse('gpg', schema, options);
  return defineStep({
    name: 'gpg',
    options: settings,
    estimate: (rollouts) => ({ advantages: gpgAdvantages(rollouts, settings) }),
  });
}
