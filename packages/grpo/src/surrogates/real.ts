/** REAL (arXiv 2603.17145), for a judge that reasons and then writes a score, as its authors' code has it. */
import * as tf from '@tensorflow/tfjs';
import { defineStep, type Plugin, type Tensors, withoutGradient, zeroMasked } from '@polopt/core';
import {
  checkShapes,
  liveRows,
  overTokens,
  parse,
  rowSum,
  standardizeGroups,
  toBool,
  toFloat,
} from '@polopt/core/internal';
import { keepUnscored } from '@polopt/ppo/internal';
import { z } from 'zod';

import { reshaper } from '../estimators/components.js';
import { countOthers, matches, refuseValues } from '../guards.js';
import { rlooAdvantages } from '../estimators/rloo.js';
import { unscoredUnless } from '../scored.js';

const scoreSchema = z.strictObject({
  /** The value of each of the K score tokens. Default 1 to 5. */
  scores: z
    .array(z.number())
    .min(2)
    .refine((scores) => new Set(scores).size === scores.length, 'Expected no score twice')
    .default([1, 2, 3, 4, 5]),
  /** λ: the weight of the label's probability beside the squared error. Default 1. */
  lambda: z.number().nonnegative().default(1),
});
const schema = scoreSchema.extend({
  /** β: the weight of the direct term. Default 0.01, as the authors advise; their script has 0. */
  beta: z.number().nonnegative().default(0.01),
});

/** Options of {@link realAdvantages} and {@link realLoss}. */
export type RealScoreOptions = z.input<typeof scoreSchema>;
/** Options of {@link real}. */
export type RealOptions = z.input<typeof schema>;

const axes = { scoreLabels: 'B', scoreLogProbs: 'B K', scoreMask: 'B K?' };

/** Each `[B]`: whether the row has its label's token, `(ŷ − y)²` and `log p(y)`. */
function judge(
  input: Tensors<'scoreLogProbs' | 'scoreLabels'> & Partial<Tensors<'scoreMask'>>,
  scores: number[],
): Tensors<'judged' | 'squaredErrors' | 'labelLogProbs'> {
  const { scoreLogProbs, scoreLabels, scoreMask = tf.ones(scoreLogProbs.shape) } = input;
  const { present, isLabel, judged, labels } = withoutGradient(() => {
    const isLabel = tf.logicalAnd(matches(scoreLabels, scores), toBool(scoreMask));
    const judged = tf.any(isLabel, 1);
    const present = tf.logicalAnd(toBool(scoreMask), tf.expandDims(judged, 1));
    return { present, isLabel, judged, labels: zeroMasked(toFloat(scoreLabels), judged) };
  });
  const probabilities = tf.exp(zeroMasked(toFloat(scoreLogProbs), present));
  const expected = rowSum(tf.mul(probabilities, scores), present);
  const labelLogProbs = rowSum(scoreLogProbs, isLabel);
  return { judged, squaredErrors: tf.square(tf.sub(expected, labels)), labelLogProbs };
}

/**
 * REAL's advantage `[B]`. With p the probabilities of the score tokens, ŷ = Σ scores·p, y the label, and
 * U a reward's leave-one-out advantage over its population standard deviation, held within ±1:
 *
 *     A = U(−(ŷ − y)²) + lambda·U(p(y))
 *
 * `scoreLogProbs [B,K]` come from the softmax over the whole vocabulary, and `scoreLabels [B]` are among
 * `scores`. A row whose label is not, or is under the optional `scoreMask [B,K]`, is left out and gets 0.
 */
export function realAdvantages(
  input: Tensors<'scoreLogProbs' | 'scoreLabels' | 'groupIds'> & Partial<Tensors<'scoreMask'>>,
  options: RealScoreOptions = {},
): tf.Tensor {
  const { scores, lambda } = parse('realAdvantages', scoreSchema, options);
  checkShapes('realAdvantages', input, { ...axes, groupIds: 'B' }, { K: scores.length });
  const { groupIds } = input;
  return withoutGradient(() => {
    const { judged, squaredErrors, labelLogProbs } = judge(input, scores);
    const bounded = (rewards: tf.Tensor): tf.Tensor => {
      const leftOut = rlooAdvantages({ rewards: unscoredUnless(judged, rewards), groupIds });
      const spread = { std: 'population', epsilon: 1e-8 } as const;
      const standard = standardizeGroups(unscoredUnless(judged, leftOut), groupIds, spread);
      return tf.clipByValue(standard, -1, 1);
    };
    return tf.add(bounded(tf.neg(squaredErrors)), tf.mul(lambda, bounded(tf.exp(labelLogProbs))));
  });
}

/**
 * REAL's direct loss `[B]`, `(ŷ − y)² − lambda·log p(y)`, in the terms of {@link realAdvantages}. It is
 * differentiable in `scoreLogProbs`.
 */
export function realLoss(
  input: Tensors<'scoreLogProbs' | 'scoreLabels'> & Partial<Tensors<'scoreMask'>>,
  options: RealScoreOptions = {},
): tf.Tensor {
  const { scores, lambda } = parse('realLoss', scoreSchema, options);
  checkShapes('realLoss', input, axes, { K: scores.length });
  return tf.tidy(() => {
    const { squaredErrors, labelLogProbs } = judge(input, scores);
    return tf.sub(squaredErrors, tf.mul(lambda, labelLogProbs));
  });
}

/** REAL without its direct term, which needs no further output of the model. */
export function real(
  options: RealOptions & { beta: 0 },
): Plugin<'scoreLogProbs' | 'scoreLabels' | 'scoreMask' | 'answerMask'>;
/**
 * REAL: {@link realAdvantages} as the estimator, with 0 on the tokens of `answerMask [B,T]`, and `beta`
 * times the mean of {@link realLoss} as a term. The column `scoreLogProbs` is from before any update, and
 * the model's output of that name is live. `scoreMask` is all 0 for a response that wrote no score.
 *
 * It reports `real/loss`. The authors use it with {@link policyGradient} and a mean over tokens.
 */
export function real(
  options?: RealOptions,
): Plugin<'scoreLogProbs' | 'scoreLabels' | 'scoreMask' | 'answerMask', 'scoreLogProbs'>;
export function real(options: RealOptions = {}): Plugin<string, string> {
  const settings = parse('real', schema, options);
  const { beta, ...scoring } = settings;
  return defineStep({
    name: 'real',
    options: settings,
    needs: ['scoreLogProbs', 'scoreLabels', 'scoreMask', 'answerMask'],
    rowFields: ['scoreLogProbs', 'scoreMask'],
    outputs: beta > 0 ? ['scoreLogProbs'] : [],
    outputMasks: beta > 0 ? { scoreLogProbs: 'scoreMask' } : {},
    uncentered: true,
    needsNoRewards: true,
    score: keepUnscored,
    measure: (rollouts) => {
      checkShapes('real', rollouts, { mask: 'B T', answerMask: 'B T', ...axes });
      const live = zeroMasked(toFloat(rollouts.scoreLogProbs), rollouts.scoreMask);
      // A response that wrote no score needs no label.
      const hasScore = toBool(liveRows(rollouts.scoreMask));
      const labels = tf.where(hasScore, toFloat(rollouts.scoreLabels), scoring.scores[0] ?? 0);
      return {
        labels: countOthers(labels, scoring.scores),
        logProbs: tf.sum(toFloat(tf.logicalOr(tf.isNaN(live), tf.greater(live, 1e-3)))),
      };
    },
    estimate: (rollouts, { measured }) => {
      refuseValues('real', measured.labels, 'scoreLabels', `among ${scoring.scores.join(', ')}`);
      refuseValues('real', measured.logProbs, 'scoreLogProbs', 'the logarithms of probabilities');
      const reasoning = tf.logicalNot(toBool(rollouts.answerMask));
      return { advantages: overTokens(realAdvantages(rollouts, scoring), reasoning) };
    },
    term:
      beta > 0
        ? ({ scoreLabels, scoreMask, mask }, { scoreLogProbs }) => {
            const losses = realLoss({ scoreLogProbs, scoreLabels, scoreMask }, scoring);
            const counted = tf.mul(liveRows(mask), liveRows(scoreMask));
            const [sum, count] = [tf.sum(zeroMasked(losses, counted)), tf.sum(counted)];
            const metrics = { 'real/loss': { sum, count } };
            return { loss: { sum: tf.mul(beta, sum), count }, metrics };
          }
        : undefined,
    advise: ({ steps }) => {
      const unseen = reshaper(steps);
      return (
        unseen &&
        `real makes its own rewards from the score tokens, so it ignores what ${unseen} does. Remove ${unseen}.`
      );
    },
  });
}
