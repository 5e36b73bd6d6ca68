import * as tf from '@tensorflow/tfjs';
import { defineStep, meanOver, type Plugin, type Tensors, withoutGradient } from '@polopt/core';
import { checkAlike, expm1, idleOnPolicy, limited, parse, toFloat } from '@polopt/core/internal';
import { policyGradientHook } from '@polopt/ppo/internal';
import { z } from 'zod';

const blockSchema = z.strictObject({
  /** Between the two-way choices "this token or any other": total variation (the default) or KL. */
  divergence: z.enum(['tv', 'kl']).default('tv'),
  /** The most divergence towards a lower probability. Default 0.15 for `tv` and 0.05 for `kl`. */
  clipLow: z.number().nonnegative().optional(),
  /** The most towards a higher one, with the same defaults. */
  clipHigh: z.number().nonnegative().optional(),
});
const schema = blockSchema.extend({
  /** The importance weight is at most this. Default 20. */
  ratioCap: z.number().positive().default(20),
});

/** Options of {@link dppoBlocked}. */
export type DppoBlockOptions = z.input<typeof blockSchema>;
/** Options of {@link dppo}. */
export type DppoOptions = z.input<typeof schema>;

/** `1 − exp(logProbs)`, with its digits kept for a token that is nearly certain. */
const complement = (logProbs: tf.Tensor): tf.Tensor => tf.neg(expm1(logProbs));

/** KL(old ‖ live) between the two-way choices. verl's 1e-8 keeps it finite for a certain token. */
function binaryKl(logProbs: tf.Tensor, oldLogProbs: tf.Tensor): tf.Tensor {
  const [rest, oldRest] = [complement(logProbs), complement(oldLogProbs)];
  return tf.sub(
    tf.mul(oldRest, tf.log(tf.div(tf.add(oldRest, 1e-8), tf.add(rest, 1e-8)))),
    tf.mul(tf.exp(oldLogProbs), limited(tf.sub(logProbs, oldLogProbs))),
  );
}

/** Which tokens DPPO blocks: those that have moved too far in the direction of their advantage. */
export function dppoBlocked(
  input: Tensors<'logProbs' | 'oldLogProbs' | 'advantages'>,
  options: DppoBlockOptions = {},
): tf.Tensor {
  const { divergence, ...clips } = parse('dppoBlocked', blockSchema, options);
  const usual = divergence === 'tv' ? 0.15 : 0.05;
  const { clipLow = usual, clipHigh = usual } = clips;
  checkAlike('dppoBlocked', input, ['logProbs', 'oldLogProbs', 'advantages']);
  return withoutGradient(() => {
    const [logProbs, oldLogProbs] = [toFloat(input.logProbs), toFloat(input.oldLogProbs)];
    const rise = tf.sub(tf.exp(logProbs), tf.exp(oldLogProbs));
    const moved =
      divergence === 'tv' ? rise : tf.mul(tf.sign(rise), binaryKl(logProbs, oldLogProbs));
    const isGood = tf.greater(input.advantages, 0);
    return tf.logicalOr(
      tf.logicalAnd(isGood, tf.greater(moved, clipHigh)),
      tf.logicalAnd(tf.logicalNot(isGood), tf.less(moved, -clipLow)),
    );
  });
}

/**
 * DPPO (arXiv 2602.04879), as verl has it. It limits how much probability a token gains or loses,
 * where PPO's clip limits the ratio and so holds rare tokens too tightly and common ones too loosely.
 *
 *     loss = −min(r, ratioCap)·A·logProbs,  with r constant; 0 where {@link dppoBlocked}
 */
export function dppo(options: DppoOptions = {}): Plugin<'advantages'> {
  const { ratioCap, ...block } = parse('dppo', schema, options);
  return defineStep({
    name: 'dppo',
    options: { ...block, ratioCap },
    needs: ['advantages'],
    weight: (_, { ratio }) => ({ weights: tf.minimum(ratio, ratioCap) }),
    gate: (batch, { logProbs }) => {
      const blocked = dppoBlocked({ ...batch, logProbs }, block);
      return {
        keep: tf.logicalNot(blocked),
        metrics: { 'clip_ratio/region_mean': meanOver(blocked, batch.mask) },
      };
    },
    surrogate: policyGradientHook,
    advise: ({ onPolicy }) => (onPolicy ? idleOnPolicy('dppo', 'never blocks') : undefined),
  });
}
