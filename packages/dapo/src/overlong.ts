/** DAPO's two answers to responses that run out of room (Yu et al. 2025, section 3.4). */
import * as tf from '@tensorflow/tfjs';
import { defineStep, meanOver, type Plugin, type Tensors, withoutGradient } from '@polopt/core';
import {
  checkShapes,
  type NoOptions,
  parse,
  rowLengths,
  toBool,
  toFloat,
  refuseOptions,
} from '@polopt/core/internal';
import { z } from 'zod';

/** The options of the penalty, for the recipe to nest. */
export const overlongSchema = z
  .strictObject({
    /** The length at which the penalty is whole. Default 20,480, as in the paper. */
    maxLength: z.number().positive().default(20_480),
    /** It starts this many tokens earlier. Default: a fifth of `maxLength`, as in the paper. */
    bufferLength: z.number().positive().optional(),
    /** The whole penalty. Default 1. */
    penalty: z.number().nonnegative().default(1),
    /** Whether it stops growing at `maxLength`, as in the paper and TRL. Default true; verl's grows. */
    capped: z.boolean().default(true),
  })
  .refine(
    ({ maxLength, bufferLength = 0 }) => bufferLength <= maxLength,
    '"bufferLength" must be at most "maxLength"',
  );

/** Options of {@link overlongPenalties} and {@link overlongShaping}. */
export type OverlongOptions = z.input<typeof overlongSchema>;

function settle(owner: string, options: OverlongOptions): Required<OverlongOptions> {
  const settings = parse(owner, overlongSchema, options);
  return { ...settings, bufferLength: settings.bufferLength ?? settings.maxLength / 5 };
}

/**
 * What to add to the reward of a response of each of `lengths [B]`: 0 up to the buffer, then falling
 * in a line to `−penalty` at `maxLength`.
 */
export function overlongPenalties(
  input: Tensors<'lengths'>,
  options: OverlongOptions = {},
): tf.Tensor {
  const { maxLength, bufferLength, penalty, capped } = settle('overlongPenalties', options);
  checkShapes('overlongPenalties', input, { lengths: 'B' });
  return withoutGradient(() => {
    const excess = tf.relu(tf.sub(toFloat(input.lengths), maxLength - bufferLength));
    const share = tf.div(excess, bufferLength);
    return tf.mul(-penalty, capped ? tf.minimum(share, 1) : share);
  });
}

/**
 * Adds {@link overlongPenalties} to the rewards. A length is a row's number of live tokens.
 *
 * It reports `overlong/penalty_mean`.
 */
export function overlongShaping(options: OverlongOptions = {}): Plugin {
  const settings = settle('overlongShaping', options);
  const start = settings.maxLength - settings.bufferLength;
  return defineStep({
    name: 'overlongShaping',
    options: settings,
    shape: ({ rewards, mask }) => {
      const penalties = overlongPenalties({ lengths: rowLengths(mask) }, settings);
      return {
        rewards: tf.add(rewards, penalties),
        metrics: { 'overlong/penalty_mean': meanOver(penalties, tf.ones(penalties.shape)) },
      };
    },
    advise: ({ maxNewTokens = Infinity }) =>
      maxNewTokens <= start
        ? `The overlong penalty starts after ${start} tokens and responses have at most ${maxNewTokens}, so it never applies. Set its "maxLength" to ${maxNewTokens}, as in [{"dapo":{"overlong":{"maxLength":${maxNewTokens}}}},…], or turn it off with "overlong":false.`
        : undefined,
  });
}

/** Overlong filtering: drops each response that was cut off, since its reward says little about it. */
export function overlongFilter(options: NoOptions = {}): Plugin<'truncated'> {
  refuseOptions('overlongFilter', options);
  return defineStep({
    name: 'overlongFilter',
    needs: ['truncated'],
    select: ({ truncated }) => ({ keep: tf.logicalNot(toBool(truncated)) }),
  });
}
