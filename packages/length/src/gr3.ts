/** GR³ (arXiv 2603.10535), from three accounts of the paper that agree. */
import * as tf from '@tensorflow/tfjs';
import {
  defineStep,
  divideOrZero,
  groupMax,
  groupSum,
  meanOver,
  type Plugin,
  PoloptError,
  type Tally,
  type Tensors,
  withoutGradient,
} from '@polopt/core';
import {
  checkShapes,
  groupSizes,
  groupVaries,
  parse,
  rowLengths,
  toFloat,
} from '@polopt/core/internal';
import { z } from 'zod';

const gr3Schema = z.strictObject({
  /** The strength of the length penalty; see {@link calibrateGr3}. Default 0.33, as in prime-rl. */
  alpha: z.number().nonnegative().default(0.33),
});

/** Options of {@link gr3Factors}, {@link gr3Constraint} and {@link gr3}. */
export type Gr3Options = z.input<typeof gr3Schema>;

/**
 * Scored responses, each `[B]`.
 *
 * @inline
 */
export type Gr3Input = Tensors<'rewards' | 'lengths' | 'groupIds'>;

/**
 * What GR³ multiplies each reward by: `1 / (1 + alpha·length / the group's mean length)`. All are `[B]`.
 * In a group of empty responses, each counts as being of the mean length.
 */
export function gr3Factors(
  input: Tensors<'lengths' | 'groupIds'>,
  options: Gr3Options = {},
): tf.Tensor {
  const { alpha } = parse('gr3Factors', gr3Schema, options);
  checkShapes('gr3Factors', input, { lengths: 'B', groupIds: 'B' });
  const { groupIds } = input;
  return withoutGradient(() => {
    const lengths = toFloat(input.lengths);
    const total = groupSum(lengths, groupIds);
    const relative = divideOrZero(tf.mul(lengths, groupSizes(groupIds)), total);
    return tf.div(1, tf.add(1, tf.mul(alpha, tf.where(tf.greater(total, 0), relative, 1))));
  });
}

/**
 * For each row, whether its group meets GR³'s constraint: that a response with the best reward and of
 * the mean length would get no negative advantage.
 *
 *     max(R) / (1 + alpha) ≥ mean(R·factor)
 *
 * A tied group with positive rewards and unequal lengths always fails.
 */
export function gr3Constraint(input: Gr3Input, options: Gr3Options = {}): tf.Tensor {
  const { alpha } = parse('gr3Constraint', gr3Schema, options);
  checkShapes('gr3Constraint', input, { rewards: 'B', lengths: 'B', groupIds: 'B' });
  const { rewards, groupIds } = input;
  return withoutGradient(() => {
    const typicalBest = tf.mul(groupMax(rewards, groupIds), tf.div(1, tf.add(1, alpha)));
    const rescaled = tf.mul(toFloat(rewards), gr3Factors(input, { alpha }));
    return tf.greaterEqual(groupSum(tf.sub(typicalBest, rescaled), groupIds), 0);
  });
}

/** How many of the groups that are not tied meet the constraint, and how many there are. */
export const satisfiedGroups = (input: Gr3Input, alpha: number): Required<Tally> =>
  withoutGradient(() => {
    const { rewards, groupIds } = input;
    const rows = tf.range(0, rewards.size);
    const isLast = tf.equal(rows, groupMax(rows, groupIds));
    const counted = tf.logicalAnd(isLast, groupVaries(rewards, groupIds));
    return meanOver(gr3Constraint(input, { alpha }), counted) as Required<Tally>;
  });

/** Throws unless the `lowest` reward is 0 or more. */
export function refuseNegative(owner: string, lowest: number): void {
  if (lowest >= 0) return;
  throw new PoloptError(
    'INVALID_VALUE',
    `${owner}: "rewards" must not be negative, but one is ${lowest}. Shrinking a negative reward raises it, so longer responses would win. Shift the rewards to start at 0, as in (reward + 1) / 2 for ±1, or pass a reward model's scores through a sigmoid.`,
  );
}

/**
 * GR³: multiplies each reward by {@link gr3Factors}, so that the shorter of two right answers wins
 * while a wrong one gains nothing by being short. A length is a row's number of live tokens.
 *
 * It refuses a negative reward. It reports `gr3/constraint_met`, the share of groups that are not tied
 * and meet {@link gr3Constraint}.
 */
export function gr3(options: Gr3Options = {}): Plugin {
  const settings = parse('gr3', gr3Schema, options);
  return defineStep({
    name: 'gr3',
    options: settings,
    measure: ({ rewards }) => ({ lowest: tf.min(rewards) }),
    rescale: ({ rewards, groupIds, mask }, { measured }) => {
      refuseNegative('gr3', measured.lowest);
      const input = { rewards, groupIds, lengths: rowLengths(mask) };
      return {
        rewards: tf.mul(rewards, gr3Factors(input, settings)),
        metrics: { 'gr3/constraint_met': satisfiedGroups(input, settings.alpha) },
      };
    },
  });
}
