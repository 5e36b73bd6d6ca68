import * as tf from '@tensorflow/tfjs';
import { defineStep, type Plugin, PoloptError, type Tensors, withoutGradient } from '@polopt/core';
import { checkShapes, overTokens, parse, sizeOf, toFloat } from '@polopt/core/internal';
import { whiten } from '@polopt/ppo';
import { z } from 'zod';

import { groupAdvantages, groupSchema } from './group-advantages.js';

const schema = groupSchema.extend({
  /** A weight for each reward. By default the column `rewardWeights`, or else 1 each. */
  weights: z.array(z.number()).min(1).optional(),
  /** The sum is standardised over the batch's `tokens` (the default, as in verl) or `rows` (TRL). */
  normalizeOver: z.enum(['tokens', 'rows']).default('tokens'),
});

/** Options of {@link gdpoAdvantages} and {@link gdpo}. */
export type GdpoOptions = z.input<typeof schema>;

/**
 * GDPO's advantage (Liu et al. 2026): each of several rewards is normalised within its group before
 * they are added, so that one with a small range is not drowned.
 *
 *     A = standardise over the batch(Σₖ weightₖ · groupAdvantages(rewardₖ))
 *
 * `rewardComponents` and the optional `rewardWeights` are `[B,K]`; `mask` and the result are `[B,T]`.
 * A NaN component adds nothing, and is left out of its group.
 */
export function gdpoAdvantages(
  input: Tensors<'rewardComponents' | 'groupIds' | 'mask'> & Partial<Tensors<'rewardWeights'>>,
  options: GdpoOptions = {},
): tf.Tensor {
  const { weights, normalizeOver, ...group } = parse('gdpoAdvantages', schema, options);
  checkShapes('gdpoAdvantages', input, {
    mask: 'B T',
    groupIds: 'B',
    rewardComponents: 'B K',
    rewardWeights: 'B K?',
  });
  const { rewardComponents, rewardWeights, groupIds, mask } = input;
  if (weights && weights.length !== sizeOf(rewardComponents, 1)) {
    throw new PoloptError(
      'INVALID_OPTION',
      `gdpo: "weights" has ${weights.length} entries, but there are ${sizeOf(rewardComponents, 1)} rewards. Give one weight per reward.`,
    );
  }
  return withoutGradient(() => {
    const apart = tf
      .unstack(toFloat(rewardComponents), 1)
      .map((rewards) => groupAdvantages({ rewards, groupIds }, group));
    const sum = tf.sum(tf.mul(tf.stack(apart, 1), weights ?? rewardWeights ?? 1), 1);
    if (normalizeOver === 'tokens') return whiten({ values: overTokens(sum, mask), mask });
    const oneGroup = { rewards: sum, groupIds: tf.zeros(sum.shape, 'int32') };
    return overTokens(groupAdvantages(oneGroup, { ...group, scale: 'group' }), mask);
  });
}

/** {@link gdpoAdvantages} as an algorithm's estimator. The trainer gives it each reward's score. */
export function gdpo(options: GdpoOptions = {}): Plugin<'rewardComponents'> {
  const settings = parse('gdpo', schema, options);
  return defineStep({
    name: 'gdpo',
    options: settings,
    needs: ['rewardComponents'],
    optional: ['rewardWeights'],
    rowFields: ['rewardComponents', 'rewardWeights'],
    uncentered: true,
    estimate: (rollouts) => ({ advantages: gdpoAdvantages(rollouts, settings) }),
    advise: ({ steps }) => {
      const unseen = steps.find((step) => step.rescale ?? step.shape);
      return (
        unseen &&
        `gdpo reads the separate rewards, so it ignores what ${unseen.name} does to their sum. Remove ${unseen.name}, or make it one of the rewards.`
      );
    },
  });
}
