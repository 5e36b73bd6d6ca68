import * as tf from '@tensorflow/tfjs';
import { defineStep, type Plugin, type Tensors, withoutGradient, zeroMasked } from '@polopt/core';
import { checkShapes, fused, parse, shiftLeft, toBool, toFloat } from '@polopt/core/internal';
import { z } from 'zod';

import { onLastToken, returnsSchema, rewardsPerToken, sumOverLive } from './returns.js';

/** The options of GAE, for recipes to extend. */
export const gaeSchema = returnsSchema.extend({
  /** From one-step TD at 0 to Monte Carlo at 1. Default 0.95. */
  lambda: z.number().min(0).max(1).default(0.95),
});

/** Options of {@link gae} and {@link generalizedAdvantage}. */
export type GaeOptions = z.input<typeof gaeSchema>;

/**
 * Generalized advantage estimation (Schulman et al. 2016). With ′ for the next live token:
 *
 *     δ = rewards + gamma·values′ − values
 *     advantages = δ + gamma·lambda·advantages′
 *     returns = advantages + values
 *
 * All are `[B,T]`. Masked positions, such as tool output, are stepped over: they cost no discount,
 * their rewards and values are ignored, and they get 0. Nothing is whitened, and there is no gradient.
 *
 * After a row's last live token, `values′` is 0, or its entry of `finalValues [B]`. Give there the value
 * of the state at which a time limit cut the episode off, and 0 for an episode that ended.
 */
export function gae(
  input: Tensors<'rewards' | 'values' | 'mask'> & Partial<Tensors<'finalValues'>>,
  options: GaeOptions = {},
): { advantages: tf.Tensor; returns: tf.Tensor } {
  const { gamma, lambda } = parse('gae', gaeSchema, options);
  checkShapes('gae', input, { mask: 'B T', rewards: 'B T', values: 'B T', finalValues: 'B?' });
  return fused(input.mask, () =>
    withoutGradient(() => {
      const live = toBool(input.mask);
      const values = zeroMasked(toFloat(input.values), live);
      const within = shiftLeft(sumOverLive(values, live, 0));
      const { finalValues } = input;
      const nextValues = finalValues ? tf.add(within, onLastToken(finalValues, live)) : within;
      const deltas = tf.sub(tf.add(toFloat(input.rewards), tf.mul(gamma, nextValues)), values);
      const advantages = zeroMasked(sumOverLive(deltas, live, gamma * lambda), live);
      return { advantages, returns: tf.add(advantages, values) };
    }),
  );
}

/**
 * {@link gae} as an algorithm's estimator. The outcome falls on each row's last live token, beside any
 * `tokenRewards`, and it reads any `finalValues`. It adds the column `returns`, for {@link valueLoss}.
 */
export function generalizedAdvantage(options: GaeOptions = {}): Plugin<'values'> {
  const settings = parse('generalizedAdvantage', gaeSchema, options);
  return defineStep({
    name: 'generalizedAdvantage',
    options: settings,
    needs: ['values'],
    optional: ['tokenRewards', 'finalValues'],
    needsNoGroups: true,
    provides: ['returns'],
    uncentered: true,
    estimate: (rollouts) => gae({ ...rollouts, rewards: rewardsPerToken(rollouts) }, settings),
    advise: ({ steps }) =>
      steps.some((step) => step.outputs?.includes('values'))
        ? undefined
        : 'generalizedAdvantage reads a critic that no step trains. Add valueLoss, or start from ppo.',
  });
}
