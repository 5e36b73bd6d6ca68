import * as tf from '@tensorflow/tfjs';
import {
  defineStep,
  meanOver,
  type Plugin,
  sumOver,
  type Tensors,
  withoutGradient,
} from '@polopt/core';
import { checkAlike, expm1MinusX, parse, toFloat, withGradient } from '@polopt/core/internal';
import { z } from 'zod';

const estimateSchema = z.strictObject({
  /** Which estimate; see {@link klEstimate}. Default `k3`. */
  estimator: z.enum(['k1', 'k2', 'k3', 'abs']).default('k3'),
  /** Keeps the estimate's value but gives it k2's gradient, as verl's `+` suffix does. */
  straightThrough: z.boolean().default(false),
  /** An upper limit on the estimate, with no gradient above it. Off by default; verl's k3 has 10. */
  cap: z.number().positive().optional(),
});
const penaltySchema = estimateSchema.extend({
  /** β, the weight of the term. Default 0.04, as in the GRPO paper. */
  coefficient: z.number().nonnegative().default(0.04),
  /** Multiplies the estimate by the importance ratio, gradient included, as TRL can. */
  timesRatio: z.boolean().default(false),
});

/** Options of {@link klEstimate}. */
export type KlOptions = z.input<typeof estimateSchema>;
/** Options of {@link klPenalty}. */
export type KlPenaltyOptions = z.input<typeof penaltySchema>;

/** Past this gap k3 follows its tangent, where the exponential would soon overflow float32. */
const k3Limit = 20;

function k3(logRatio: tf.Tensor): tf.Tensor {
  const gap = tf.neg(logRatio);
  const excess = tf.relu(tf.sub(gap, k3Limit));
  return tf.add(expm1MinusX(tf.minimum(gap, k3Limit)), tf.mul(excess, Math.expm1(k3Limit)));
}

const estimators = {
  k1: (logRatio: tf.Tensor): tf.Tensor => logRatio,
  k2: (logRatio: tf.Tensor): tf.Tensor => tf.mul(0.5, tf.square(logRatio)),
  k3,
  // tf.abs has a gradient of −1 at 0, which would move a policy that equals its reference.
  abs: (logRatio: tf.Tensor): tf.Tensor =>
    tf.mul(
      logRatio,
      withoutGradient(() => tf.sign(logRatio)),
    ),
};

/**
 * A per-token estimate of KL(policy ‖ reference) from sampled tokens (Schulman, "Approximating KL
 * divergence"). With `x = logProbs − refLogProbs`:
 *
 *     k1 = x      k2 = x²/2      k3 = e⁻ˣ − 1 + x      abs = |x|
 *
 * k3 is accurate for tiny `x`. Below `x = −20` it continues along its tangent, so it stays finite
 * and keeps pulling the policy back; TRL's overflows there, and verl's loses its gradient at 10.
 */
export function klEstimate(
  input: Tensors<'logProbs' | 'refLogProbs'>,
  options: KlOptions = {},
): tf.Tensor {
  const { estimator, straightThrough, cap } = parse('klEstimate', estimateSchema, options);
  checkAlike('klEstimate', input, ['logProbs', 'refLogProbs']);
  return tf.tidy(() => {
    const logRatio = tf.sub(toFloat(input.logProbs), toFloat(input.refLogProbs));
    const estimate = (): tf.Tensor => {
      const kl = estimators[estimator](logRatio);
      return cap === undefined ? kl : tf.minimum(kl, cap);
    };
    if (!straightThrough) return estimate();
    return withGradient(
      withoutGradient(() => tf.clone(estimate())),
      {
        input: logRatio,
        saved: [logRatio],
        gradient: (upstream, [x]) => tf.mul(upstream, x),
      },
    );
  });
}

/**
 * Adds `coefficient ·` {@link klEstimate} to the loss, which keeps the policy near a reference.
 *
 * It reports `kl`, and `kl/limited_tokens`: how many tokens were past k3's limit or at the cap.
 */
export function klPenalty(options: KlPenaltyOptions = {}): Plugin<'refLogProbs'> {
  const settings = parse('klPenalty', penaltySchema, options);
  const { coefficient, timesRatio, ...estimateOptions } = settings;
  const limit = settings.estimator === 'k3' ? Math.expm1(k3Limit) - k3Limit : Infinity;
  return defineStep({
    name: 'klPenalty',
    options: settings,
    needs: ['refLogProbs'],
    term: ({ refLogProbs, mask }, { logProbs, ratio }) => {
      const estimate = klEstimate({ logProbs, refLogProbs }, estimateOptions);
      const kl = timesRatio ? tf.mul(estimate, ratio) : estimate;
      const isLimited = tf.greaterEqual(estimate, Math.min(limit, settings.cap ?? Infinity));
      return {
        loss: tf.mul(coefficient, kl),
        metrics: { kl: meanOver(kl, mask), 'kl/limited_tokens': sumOver(isLimited, mask) },
      };
    },
  });
}
