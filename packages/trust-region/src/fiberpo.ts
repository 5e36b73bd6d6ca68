/** FiberPO, from the JoyAI-LLM Flash report (arXiv 2604.03044, section 3.3.1, equations 1 to 5). */
import * as tf from '@tensorflow/tfjs';
import {
  defineStep,
  meanOver,
  type Plugin,
  rowMean,
  type Tensors,
  withoutGradient,
  zeroMasked,
} from '@polopt/core';
import {
  checkShapes,
  idleOnPolicy,
  liveRows,
  parse,
  rowLengths,
  toFloat,
} from '@polopt/core/internal';
import { unclippedSurrogate } from '@polopt/ppo';
import { z } from 'zod';

// The log-ratio stays within a budget plus two radii, so with these its exponential is finite.
const extent = z.number().positive().max(20);

const schema = z.strictObject({
  /** C⁺: the most that a response's tokens may rise on average. Default 0.3, ours: the paper gives none. */
  positiveBudget: extent.default(0.3),
  /** C⁻: the most that they may fall. Default 0.2, ours. The paper advises less than C⁺. */
  negativeBudget: extent.default(0.2),
  /** e: how far a token may stray from that average. Default 0.1, ours. The paper advises far less than C⁺ + C⁻. */
  tokenRadius: extent.default(0.1),
});

/** Options of {@link fiberpoLogRatio} and {@link fiberpo}. */
export type FiberpoOptions = z.input<typeof schema>;

/** P and N, each `[B]`, and the tokens that count towards P. */
function drifts(logRatio: tf.Tensor, mask: tf.Tensor): Tensors<'rise' | 'fall' | 'isUp'> {
  // Zero must take a side, or the first update on a batch, where all are zero, has no gradient.
  const isUp = withoutGradient(() => tf.greaterEqual(logRatio, 0));
  const up = zeroMasked(logRatio, isUp);
  return { rise: rowMean(up, mask), fall: rowMean(tf.sub(up, logRatio), mask), isUp };
}

/** g(u; C): u up to the budget, then back down to 0 with slope −L. At a tie the gradient is u's. */
function budgeted(drift: tf.Tensor, budget: number, lengths: tf.Tensor): tf.Tensor {
  const rollback = tf.sub(budget, tf.mul(lengths, tf.sub(drift, budget)));
  return tf.maximum(tf.minimum(drift, rollback), 0);
}

/**
 * The log of FiberPO's ratio. With x the `logRatio`, and P and N the means of max(x, 0) and max(−x, 0)
 * over a response's L live tokens:
 *
 *     log w = g(P; C⁺) − g(N; C⁻) + f
 *     g(u; C) = max(0, min(u, C − L·(u − C)))
 *     f = clip(x − P, ±e) + min(N, e)    where x ≥ 0
 *         clip(x + N, ±e) − min(P, e)    elsewhere
 *
 * It is x while all of a response's x are small. All are `[B,T]`, and the gradient flows through P and N.
 */
export function fiberpoLogRatio(
  input: Tensors<'logRatio' | 'mask'>,
  options: FiberpoOptions = {},
): tf.Tensor {
  const { positiveBudget, negativeBudget, tokenRadius } = parse('fiberpoLogRatio', schema, options);
  checkShapes('fiberpoLogRatio', input, { mask: 'B T', logRatio: 'B T' });
  const { mask } = input;
  return tf.tidy(() => {
    const logRatio = zeroMasked(toFloat(input.logRatio), mask);
    const { isUp, ...perRow } = drifts(logRatio, mask);
    const [rise, fall] = [tf.expandDims(perRow.rise, 1), tf.expandDims(perRow.fall, 1)];
    const lengths = tf.expandDims(rowLengths(mask), 1);
    const base = tf.sub(
      budgeted(rise, positiveBudget, lengths),
      budgeted(fall, negativeBudget, lengths),
    );
    const clip = (x: tf.Tensor): tf.Tensor => tf.clipByValue(x, -tokenRadius, tokenRadius);
    const fiber = tf.where(
      isUp,
      tf.add(clip(tf.sub(logRatio, rise)), clip(fall)),
      tf.sub(clip(tf.add(logRatio, fall)), clip(rise)),
    );
    return zeroMasked(tf.add(base, fiber), mask);
  });
}

/**
 * FiberPO: `loss = −w·A` with w from {@link fiberpoLogRatio}, in place of the recipe's ratio and clip.
 * There is no minimum as in PPO, so the limits are the same for either sign of the advantage.
 *
 * The paper averages as {@link grpo} does. It reports `fiberpo/over_budget`, the share of responses
 * past a budget.
 */
export function fiberpo(options: FiberpoOptions = {}): Plugin<'advantages'> {
  const settings = parse('fiberpo', schema, options);
  return defineStep({
    name: 'fiberpo',
    options: settings,
    needs: ['advantages'],
    ratio: ({ oldLogProbs, mask }, { logProbs }) => {
      const logRatio = tf.sub(logProbs, oldLogProbs);
      const isOver = withoutGradient(() => {
        const { rise, fall } = drifts(logRatio, mask);
        return tf.logicalOr(
          tf.greater(rise, settings.positiveBudget),
          tf.greater(fall, settings.negativeBudget),
        );
      });
      return {
        logRatio: fiberpoLogRatio({ logRatio, mask }, settings),
        metrics: { 'fiberpo/over_budget': meanOver(isOver, liveRows(mask)) },
      };
    },
    surrogate: unclippedSurrogate().step.surrogate,
    advise: ({ onPolicy }) =>
      onPolicy ? idleOnPolicy('fiberpo', 'is the plain policy gradient') : undefined,
  });
}
