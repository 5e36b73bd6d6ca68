/** The optimal token baseline, as verl has it. */
import * as tf from '@tensorflow/tfjs';
import {
  cumulativeSum,
  defineStep,
  divideOrZero,
  type Plugin,
  type Tensors,
  withoutGradient,
  zeroMasked,
} from '@polopt/core';
import { checkShapes, closedUp, parse, toBool, toFloat } from '@polopt/core/internal';
import { discountedReturns } from '@polopt/ppo';
import { rewardsPerToken } from '@polopt/ppo/internal';
import { z } from 'zod';

const schema = z.strictObject({
  /**
   * Whether responses line up by their live tokens, so that tool output shifts nothing. Default true.
   * With false they line up by position, as in verl's form for a single turn.
   */
  multiTurn: z.boolean().default(true),
  /** Whether a group's longest response has the baseline 0 once the others have ended. Default true. */
  zeroTail: z.boolean().default(true),
  /** Added to the sum of a position's weights. Default 1e-8. */
  epsilon: z.number().nonnegative().default(1e-8),
});

/** Options of {@link optimalTokenAdvantages} and {@link optimalTokenBaseline}. */
export type OptimalTokenOptions = z.input<typeof schema>;

/** At each position, the group's mean of `returns`, weighted by the energy that each row has spent so far. */
function baselines(
  { returns, energies, live, groupIds }: Tensors<'returns' | 'energies' | 'live' | 'groupIds'>,
  { zeroTail, epsilon }: z.output<typeof schema>,
): tf.Tensor {
  const sameGroup = tf.equal(tf.expandDims(groupIds, 1), groupIds);
  const overGroup = (values: tf.Tensor): tf.Tensor => tf.matMul(toFloat(sameGroup), values);
  const spent = zeroMasked(cumulativeSum(energies, 1), live);
  const mean = divideOrZero(overGroup(tf.mul(spent, returns)), tf.add(overGroup(spent), epsilon));

  const others = tf.logicalAnd(sameGroup, tf.equal(tf.eye(groupIds.size), 0));
  const othersLongest = tf.max(tf.where(others, tf.sum(toFloat(live), 1), 0), 1, true);
  const positions = tf.range(0, live.size / groupIds.size);
  const isLongest = tf.greater(tf.sum(toFloat(live), 1, true), othersLongest);
  const isTail = tf.logicalAnd(isLongest, tf.greaterEqual(positions, othersLongest));
  const hasBaseline = zeroTail ? tf.logicalNot(isTail) : toBool(live);
  return zeroMasked(mean, tf.logicalAnd(hasBaseline, tf.any(others, 1, true)));
}

/**
 * The reward still to come, less a baseline for each position that aims at the least variance. A token's
 * energy is the squared norm of its log-prob's gradient by the logits, and W is its running sum:
 *
 *     energy = (1 − 2·exp(oldLogProbs) + sumProbSquared) · weights²
 *     A = G − Σ W·G / (Σ W + epsilon), with the sums over the group
 *
 * `sumProbSquared` is Σ π² over the vocabulary, and the optional `weights` are importance weights. All
 * are `[B,T]` but `groupIds`. A group of one has the baseline 0.
 */
export function optimalTokenAdvantages(
  input: Tensors<'rewards' | 'oldLogProbs' | 'sumProbSquared' | 'groupIds' | 'mask'> &
    Partial<Tensors<'weights'>>,
  options: OptimalTokenOptions = {},
): tf.Tensor {
  const settings = parse('optimalTokenAdvantages', schema, options);
  checkShapes('optimalTokenAdvantages', input, {
    mask: 'B T',
    rewards: 'B T',
    oldLogProbs: 'B T',
    sumProbSquared: 'B T',
    weights: 'B T?',
    groupIds: 'B',
  });
  const { oldLogProbs, sumProbSquared, weights = 1, groupIds } = input;
  return withoutGradient(() => {
    const live = toBool(input.mask);
    const returns = discountedReturns(input);
    // Rounding can take a sure token's norm just below 0.
    const norms = tf.relu(tf.add(tf.sub(1, tf.mul(2, tf.exp(oldLogProbs))), sumProbSquared));
    const energies = zeroMasked(tf.mul(norms, tf.square(weights)), live);
    const { close, open } = closedUp(settings.multiTurn ? live : tf.ones(live.shape));
    const linedUp = { returns: close(returns), energies: close(energies), live: close(live) };
    return zeroMasked(tf.sub(returns, open(baselines({ ...linedUp, groupIds }, settings))), live);
  });
}

/** {@link optimalTokenAdvantages} as an algorithm's estimator, with the outcome on each row's last token. */
export function optimalTokenBaseline(options: OptimalTokenOptions = {}): Plugin<'sumProbSquared'> {
  const settings = parse('optimalTokenBaseline', schema, options);
  return defineStep({
    name: 'optimalTokenBaseline',
    options: settings,
    needs: ['sumProbSquared'],
    optional: ['tokenRewards'],
    uncentered: true,
    estimate: (rollouts) => ({
      advantages: optimalTokenAdvantages(
        { ...rollouts, rewards: rewardsPerToken(rollouts) },
        settings,
      ),
    }),
  });
}
