/** The losses of a pair that DPO's relatives use, as TRL has them. */
import * as tf from '@tensorflow/tfjs';
import { gatherRows, type Tensors, withoutGradient } from '@polopt/core';
import { fallingOrder } from '@polopt/core/internal';

import { logisticLoss } from './pairs.js';

/**
 * What a form reads, each `[B,B]`: the log-ratios `chosen` and `rejected`, their `margin` under the
 * divergence, the reference's own margin of log-probs, and where the `pairs` are.
 */
export type Pair = Tensors<'chosen' | 'rejected' | 'margin' | 'pairs'> & {
  readonly referenceMargin: () => tf.Tensor;
};

type Settings = { beta: number; labelSmoothing: number; tau: number };
type Form = (pair: Pair, settings: Settings) => tf.Tensor;

/** −ln σ(scale·x) */
const surprise = (scale: number, x: tf.Tensor): tf.Tensor => logisticLoss(tf.mul(scale, x), 0);
const sigmoid = (scale: number, x: tf.Tensor): tf.Tensor => tf.sigmoid(tf.mul(scale, x));

/** Each pair's value of `these`, less the one of `those` that has the same rank among the pairs. */
function lessSameRank(these: tf.Tensor, those: tf.Tensor, pairs: tf.Tensor): tf.Tensor {
  const partners = withoutGradient(() => {
    const order = fallingOrder(these, pairs);
    const ranks = fallingOrder(tf.neg(order), tf.ones(order.shape));
    return tf.reshape(tf.gather(fallingOrder(those, pairs), ranks), pairs.shape);
  });
  return tf.sub(these, gatherRows(tf.reshape(those, [-1]), partners));
}

/** By the names that the option `form` takes. */
export const forms = {
  sigmoid: ({ margin }, { beta, labelSmoothing }) =>
    logisticLoss(tf.mul(beta, margin), labelSmoothing),
  ipo: ({ margin }, { beta }) => tf.square(tf.sub(margin, 1 / (2 * beta))),
  hinge: ({ margin }, { beta }) => tf.relu(tf.sub(1, tf.mul(beta, margin))),
  // ((1 − η)·L(z) − η·L(−z)) / (1 − 2η) is smoothing by a negative amount.
  robust: ({ margin }, { beta, labelSmoothing }) =>
    logisticLoss(tf.mul(beta, margin), -labelSmoothing / (1 - 2 * labelSmoothing)),
  exoPair: ({ margin }, { beta, labelSmoothing }) => {
    const side = (scale: number, target: number): tf.Tensor =>
      tf.mul(sigmoid(scale, margin), tf.sub(-Math.log(target), surprise(scale, margin)));
    return tf.add(side(beta, 1 - labelSmoothing), side(-beta, labelSmoothing));
  },
  discopop: ({ margin }, { beta, tau }) => {
    const gate = sigmoid(beta / tau, margin);
    // The gate is 0 long before the exponential overflows, and their product must not be NaN.
    const exponential = tf.exp(tf.minimum(tf.mul(-beta, margin), 60));
    return tf.add(tf.mul(tf.sub(1, gate), surprise(beta, margin)), tf.mul(gate, exponential));
  },
  ncaPair: ({ chosen, rejected }, { beta }) =>
    tf.add(
      surprise(beta, chosen),
      tf.div(tf.add(surprise(-beta, chosen), surprise(-beta, rejected)), 2),
    ),
  bcoPair: ({ chosen, rejected }, { beta }) =>
    tf.add(surprise(beta, chosen), surprise(-beta, rejected)),
  sppoHard: ({ chosen, rejected }, { beta }) =>
    tf.add(tf.square(tf.sub(chosen, 0.5 / beta)), tf.square(tf.add(rejected, 0.5 / beta))),
  apoZero: ({ chosen, rejected }, { beta }) =>
    tf.add(sigmoid(-beta, chosen), sigmoid(beta, rejected)),
  apoDown: ({ chosen, margin }, { beta }) => tf.add(sigmoid(beta, chosen), sigmoid(-beta, margin)),
  aot: ({ margin, referenceMargin, pairs }, { beta, labelSmoothing }) => {
    const reference = referenceMargin();
    const gaps = lessSameRank(tf.add(margin, reference), reference, pairs);
    return logisticLoss(tf.mul(beta, gaps), labelSmoothing);
  },
  aotUnpaired: ({ chosen, rejected, pairs }, { beta, labelSmoothing }) =>
    logisticLoss(tf.mul(beta, lessSameRank(chosen, rejected, pairs)), labelSmoothing),
} satisfies Record<string, Form>;

/** The name of one of {@link forms}. */
export type FormName = keyof typeof forms;

/** The forms that compare each pair with all the others. */
export const sortingForms: readonly FormName[] = ['aot', 'aotUnpaired'];

/** The forms that read `labelSmoothing`. */
export const smoothedForms: readonly FormName[] = ['sigmoid', 'robust', 'exoPair', ...sortingForms];

/** The forms that see a pair only through its margin, and so can take another divergence. */
export const marginForms: readonly FormName[] = [
  ...(['sigmoid', 'ipo', 'hinge'] as const),
  ...(['robust', 'exoPair', 'discopop'] as const),
];

/** What each divergence makes of a log-ratio. Each is 0 at 0. */
export const divergences = {
  reverseKl: (x: tf.Tensor): tf.Tensor => x,
  // Held where float32 can square it, as Adam must.
  forwardKl: (x: tf.Tensor): tf.Tensor => tf.sub(1, tf.exp(tf.minimum(tf.neg(x), 40))),
  jensenShannon: (x: tf.Tensor): tf.Tensor => tf.sub(Math.LN2, surprise(1, x)),
};
