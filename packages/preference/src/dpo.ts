/** DPO (Rafailov et al. 2023) and its IPO and hinge forms, as TRL has them. */
import * as tf from '@tensorflow/tfjs';
import {
  type Algorithm,
  defineRecipe,
  defineStep,
  divideOrZero,
  meanOver,
  type Metrics,
  rowMean,
  sumOver,
  type Tensors,
  withoutGradient,
  zeroMasked,
} from '@polopt/core';
import { checkShapes, liveRows, parse, rowSum, toBool, toFloat } from '@polopt/core/internal';
import { z } from 'zod';

import { bothAmong, bradleyTerrySchema, logisticLoss, preferencePairs } from './pairs.js';

const schema = bradleyTerrySchema
  .extend({
    /** The loss of a pair: `sigmoid` (the default), `ipo` or `hinge`. */
    form: z.enum(['sigmoid', 'ipo', 'hinge']).default('sigmoid'),
    /** β: the higher, the nearer the policy stays to the reference. Default 0.1. */
    beta: z.number().positive().default(0.1),
    /** Whether a response's log-ratio is divided by its length. By default only for `ipo`, as in TRL. */
    perToken: z.boolean().optional(),
  })
  .refine(({ form, labelSmoothing }) => form === 'sigmoid' || labelSmoothing === 0, {
    error: 'Only the sigmoid form takes "labelSmoothing". Leave it out',
  });

/** Options of {@link dpoLoss} and {@link dpo}. */
export type DpoOptions = z.input<typeof schema>;

/** The result of {@link dpoLoss}. */
export type DpoLoss = {
  /** The mean over pairs, and 0 if there is none. */
  loss: tf.Tensor;
  /** `[B,B]`: the loss of each pair, and 0 where there is none. */
  pairLosses: tf.Tensor;
  /** `[B]`: β times each response's log-ratio to the reference. */
  implicitRewards: tf.Tensor;
};

/** `[B,B]`: how far each row's value is above each other's. */
const marginsOf = (values: tf.Tensor): tf.Tensor =>
  tf.sub(tf.expandDims(values, 1), tf.expandDims(values, 0));

/** The pairs in which both responses have a live token. */
const livePairs = (pairs: tf.Tensor, mask: tf.Tensor): tf.Tensor =>
  withoutGradient(() => tf.logicalAnd(toBool(pairs), bothAmong(toBool(liveRows(mask)))));

/**
 * DPO's loss. With h the chosen response's sum of `logProbs − refLogProbs` less the rejected one's:
 *
 *     sigmoid   −(1 − η)·ln σ(β·h) − η·ln σ(−β·h)
 *     ipo       (h − 1/(2β))²
 *     hinge     max(0, 1 − β·h)
 *
 * `pairs [B,B]` is set at `[chosen, rejected]`, as {@link preferencePairs} makes it, and the rest are
 * `[B,T]`. A response with no live token is in no pair.
 */
export function dpoLoss(
  input: Tensors<'logProbs' | 'refLogProbs' | 'mask' | 'pairs'>,
  options: DpoOptions = {},
): DpoLoss {
  const settings = parse('dpoLoss', schema, options);
  const { form, beta, labelSmoothing, perToken = form === 'ipo' } = settings;
  checkShapes('dpoLoss', input, { mask: 'B T', logProbs: 'B T', refLogProbs: 'B T', pairs: 'B B' });
  return tf.tidy(() => {
    const pairs = livePairs(input.pairs, input.mask);
    const tokenLogRatios = tf.sub(toFloat(input.logProbs), toFloat(input.refLogProbs));
    const logRatios = (perToken ? rowMean : rowSum)(tokenLogRatios, input.mask);
    const h = zeroMasked(marginsOf(logRatios), pairs);
    const forms = {
      sigmoid: () => logisticLoss(tf.mul(beta, h), labelSmoothing),
      ipo: () => tf.square(tf.sub(h, 1 / (2 * beta))),
      hinge: () => tf.relu(tf.sub(1, tf.mul(beta, h))),
    };
    const pairLosses = zeroMasked(forms[form](), pairs);
    return {
      loss: divideOrZero(tf.sum(pairLosses), sumOver(pairs, pairs).sum),
      pairLosses,
      implicitRewards: tf.mul(beta, logRatios),
    };
  });
}

const pairMetrics = (implicitRewards: tf.Tensor, pairs: tf.Tensor): Metrics =>
  withoutGradient(() => {
    const margins = marginsOf(implicitRewards);
    const rejected = tf.mul(tf.ones(pairs.shape), implicitRewards);
    return {
      'dpo/pairs': sumOver(pairs, pairs),
      'dpo/chosen_reward': meanOver(tf.transpose(rejected), pairs),
      'dpo/rejected_reward': meanOver(rejected, pairs),
      'dpo/margin': meanOver(margins, pairs),
      'dpo/accuracy': meanOver(tf.greater(margins, 0), pairs),
    };
  });

/**
 * DPO as a recipe with no estimator: {@link dpoLoss} on the {@link preferencePairs} that `rewards` make
 * in each group, averaged over the pairs of the mini-batch. Sampled groups give online DPO, and a fixed
 * pair is a group of two with the rewards 1 and 0. Micro-batches keep groups whole.
 *
 * Its loss is not one per token, so it refuses weights and gates. It reports `dpo/pairs`,
 * `dpo/chosen_reward`, `dpo/rejected_reward`, `dpo/margin` and `dpo/accuracy`.
 */
export function dpo(options: DpoOptions = {}): Algorithm<'refLogProbs' | 'rewards' | 'groupIds'> {
  const settings = parse('dpo', schema, options);
  const step = defineStep({
    name: 'dpo',
    options: settings,
    needs: ['refLogProbs', 'rewards', 'groupIds'],
    wholeGroups: true,
    surrogate: ({ refLogProbs, rewards, groupIds, mask }, { logProbs }) => {
      const pairs = livePairs(preferencePairs({ scores: rewards, groupIds }), mask);
      const found = dpoLoss({ logProbs, refLogProbs, mask, pairs }, settings);
      return {
        loss: { sum: tf.sum(found.pairLosses), count: sumOver(pairs, pairs).sum },
        metrics: pairMetrics(found.implicitRewards, pairs),
      };
    },
    advise: ({ steps }) => {
      const idle = steps.find((other) => other.estimate ?? other.refine ?? other.schedule);
      return (
        idle &&
        `dpo ranks by rewards and reads no advantages, so ${idle.name} has no effect on it. Remove ${idle.name}.`
      );
    },
  });
  return defineRecipe('dpo', [step]);
}
