import * as tf from '@tensorflow/tfjs';
import {
  divideOrZero,
  PoloptError,
  readMetrics,
  type Tensors,
  withoutGradient,
  zeroMasked,
} from '@polopt/core';
import {
  checkShapes,
  expm1,
  expm1MinusX,
  rowLengths,
  rowMax,
  rowSum,
  toFloat,
} from '@polopt/core/internal';

import { trustRegionBounds } from './bounds.js';

/**
 * The argument of {@link improvementMargin}.
 *
 * @inline
 */
type MarginInput = {
  /** `[B]`, each from 0 to 1. */
  readonly rewards: tf.Tensor;
  /** `[B,T]`, under the trained policy. */
  readonly logProbs: tf.Tensor;
  /** `[B,T]`, under the policy that sampled. */
  readonly oldLogProbs: tf.Tensor;
  readonly mask: tf.Tensor;
  /** `[B,T]`, the exact KL(old ‖ trained) at each token. Without it, k3 stands in. */
  readonly oldKl?: tf.Tensor;
  /** `[B]`, each row's probability, when the rows list all responses. By default they weigh alike. */
  readonly probabilities?: tf.Tensor;
};

/** What {@link improvementMargin} finds. */
export type Margin = {
  /** `L = E[R·Σₜ(ρₜ − 1)]`, the gain that the surrogate promises. */
  surrogate: number;
  /** The `unified` bound of {@link trustRegionBounds} on its error. */
  bound: number;
  /** `surrogate − bound`: the least true gain. */
  margin: number;
};

type Totals = 'surrogate' | 'horizon' | 'maxKl' | 'sequenceKl' | 'lowest' | 'highest';

function totalsOf(input: MarginInput): Tensors<Totals> {
  const { logProbs, oldLogProbs, mask, oldKl } = input;
  const rewards = toFloat(input.rewards);
  const weights = input.probabilities ?? tf.ones(rewards.shape);
  const expected = (perRow: tf.Tensor): tf.Tensor =>
    divideOrZero(tf.sum(tf.mul(weights, perRow)), tf.sum(weights));
  const logRatio = zeroMasked(tf.sub(toFloat(logProbs), oldLogProbs), mask);
  const k3 = expm1MinusX(logRatio);
  return {
    surrogate: expected(tf.mul(rewards, rowSum(expm1(logRatio), mask))),
    horizon: tf.max(rowLengths(mask)),
    maxKl: tf.max(rowMax(oldKl ?? k3, mask, 0)),
    sequenceKl: expected(rowSum(oldKl ?? k3, mask)),
    lowest: tf.min(rewards),
    highest: tf.max(rewards),
  };
}

/**
 * How much an update is sure to have improved the expected reward: the surrogate less its bound.
 *
 * **From sampled rows this is an estimate, not a proof.** The expectations have sampling error, and the
 * largest KL seen can be far below the largest that there is. It is exact when the rows list every
 * response, with their `probabilities` and `oldKl`.
 */
export async function improvementMargin(input: MarginInput): Promise<Margin> {
  checkShapes('improvementMargin', input, {
    mask: 'B T',
    rewards: 'B',
    logProbs: 'B T',
    oldLogProbs: 'B T',
    oldKl: 'B T?',
    probabilities: 'B?',
  });
  const totals = withoutGradient(() => totalsOf(input));
  const sums = Object.fromEntries(Object.entries(totals).map(([name, sum]) => [name, { sum }]));
  const read = await readMetrics(sums).finally(() => tf.dispose(totals));
  const { surrogate, horizon, maxKl, sequenceKl, lowest, highest } = read as Record<Totals, number>;
  if (!(lowest >= 0 && highest <= 1)) {
    throw new PoloptError(
      'INVALID_VALUE',
      `improvementMargin: the bounds need "rewards" from 0 to 1, but they run from ${lowest} to ${highest}. Rescale them.`,
    );
  }
  if (Number.isNaN(surrogate)) {
    throw new PoloptError(
      'INVALID_VALUE',
      'improvementMargin: a reward, or a log-prob where the mask is 1, is NaN. Leave out its row.',
    );
  }
  const bound = trustRegionBounds({ horizon: Math.max(horizon, 1), maxKl, sequenceKl }).unified;
  return { surrogate, bound, margin: surrogate - bound };
}
