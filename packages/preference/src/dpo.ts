/** DPO (Rafailov et al. 2023) and its relatives, as TRL has them. */
import * as tf from '@tensorflow/tfjs';
import {
  type Algorithm,
  cumulativeSum,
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
import {
  checkShapes,
  liveRows,
  parse,
  rowLengths,
  rowSum,
  toBool,
  toFloat,
} from '@polopt/core/internal';
import { z } from 'zod';

import {
  divergences,
  type FormName,
  forms,
  marginForms,
  type Pair,
  smoothedForms,
  sortingForms,
} from './forms.js';
import { bothAmong, bradleyTerrySchema, preferencePairs } from './pairs.js';

const schema = bradleyTerrySchema
  .extend({
    /** The loss of a pair: `sigmoid` (the default), or another of TRL's. */
    form: z.enum(Object.keys(forms) as FormName[]).default('sigmoid'),
    /** β: the higher, the nearer the policy stays to the reference. Default 0.1. */
    beta: z.number().positive().default(0.1),
    /** Whether a response's log-ratio is divided by its length. By default only for `ipo`, as in TRL. */
    perToken: z.boolean().optional(),
    /** What holds the policy near the reference: `reverseKl` (the default), `forwardKl` or `jensenShannon`. */
    divergence: z.enum(['reverseKl', 'forwardKl', 'jensenShannon']).optional(),
    /** The weight of tokens past the length of the pair's shorter response, as in LD-DPO. Default 1. */
    tailWeight: z.number().min(0).max(1).optional(),
    /** τ: how sharply `discopop` passes from one of its losses to the other. Default 0.05. */
    tau: z.number().positive().optional(),
  })
  .refine(({ form, labelSmoothing }) => smoothedForms.includes(form) || labelSmoothing === 0, {
    error: `Only the forms ${smoothedForms.join(', ')} take "labelSmoothing". Leave it out`,
  })
  .refine(({ form, labelSmoothing }) => form !== 'exoPair' || labelSmoothing > 0, {
    error: 'The form exoPair needs a "labelSmoothing" above 0, such as 0.001',
  })
  .refine(
    ({ form, divergence = 'reverseKl' }) =>
      marginForms.includes(form) || divergence === 'reverseKl',
    {
      error: `Only the forms ${marginForms.join(', ')} take another "divergence". Leave it out`,
    },
  )
  .refine(({ form, tau }) => form === 'discopop' || tau === undefined, {
    error: 'Only the form discopop takes "tau". Leave it out',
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

/** The pairs in which both responses have a live token. */
const livePairs = (pairs: tf.Tensor, mask: tf.Tensor): tf.Tensor =>
  withoutGradient(() => tf.logicalAnd(toBool(pairs), bothAmong(toBool(liveRows(mask)))));

/** `[B,B]`: at `[i, j]`, row i's sum of `values [B,T]`, with `tailWeight` on what lies past row j's length. */
function sumsBeside(values: tf.Tensor, mask: tf.Tensor, tailWeight: number): tf.Tensor {
  const lengths = rowLengths(mask);
  const sums = tf.add(tf.expandDims(rowSum(values, mask), 1), tf.zerosLike(lengths));
  if (tailWeight === 1) return sums;
  const isTail = withoutGradient(() =>
    tf.greater(tf.expandDims(cumulativeSum(toFloat(toBool(mask)), 1), 2), lengths),
  );
  const tails = tf.sum(tf.mul(tf.expandDims(zeroMasked(values, mask), 2), toFloat(isTail)), 1);
  return tf.sub(sums, tf.mul(1 - tailWeight, tails));
}

/** What the forms read of each pair. All is 0 where there is none. */
function compare(
  { logProbs, refLogProbs, mask, pairs }: Tensors<'logProbs' | 'refLogProbs' | 'mask' | 'pairs'>,
  settings: z.output<typeof schema>,
): Pair {
  const { form, perToken = form === 'ipo', divergence = 'reverseKl', tailWeight = 1 } = settings;
  const divisors = perToken ? tf.expandDims(tf.maximum(rowLengths(mask), 1), 1) : 1;
  const sidesOf = (sums: tf.Tensor): [chosen: tf.Tensor, rejected: tf.Tensor] => {
    const values = tf.div(sums, divisors);
    return [zeroMasked(values, pairs), zeroMasked(tf.transpose(values), pairs)];
  };
  const logRatios = sumsBeside(tf.sub(toFloat(logProbs), toFloat(refLogProbs)), mask, tailWeight);
  const [chosen, rejected] = sidesOf(logRatios);
  return {
    chosen,
    rejected,
    pairs,
    margin: tf.sub(...sidesOf(divergences[divergence](logRatios))),
    referenceMargin: () => tf.sub(...sidesOf(sumsBeside(toFloat(refLogProbs), mask, tailWeight))),
  };
}

/**
 * DPO's loss. With h the chosen response's sum of `logProbs − refLogProbs` less the rejected one's:
 *
 *     sigmoid   −(1 − η)·ln σ(β·h) − η·ln σ(−β·h)
 *     ipo       (h − 1/(2β))²
 *     hinge     max(0, 1 − β·h)
 *
 * The manual has the other forms.
 *
 * `pairs [B,B]` is set at `[chosen, rejected]`, as {@link preferencePairs} makes it, and the rest are
 * `[B,T]`. A response with no live token is in no pair.
 */
export function dpoLoss(
  input: Tensors<'logProbs' | 'refLogProbs' | 'mask' | 'pairs'>,
  options: DpoOptions = {},
): DpoLoss {
  const settings = parse('dpoLoss', schema, options);
  const { form, beta, labelSmoothing, tau = 0.05, perToken = form === 'ipo' } = settings;
  checkShapes('dpoLoss', input, { mask: 'B T', logProbs: 'B T', refLogProbs: 'B T', pairs: 'B B' });
  return tf.tidy(() => {
    const pairs = livePairs(input.pairs, input.mask);
    const pair = compare({ ...input, pairs }, settings);
    const pairLosses = zeroMasked(forms[form](pair, { beta, labelSmoothing, tau }), pairs);
    const tokenLogRatios = tf.sub(toFloat(input.logProbs), toFloat(input.refLogProbs));
    const logRatios = (perToken ? rowMean : rowSum)(tokenLogRatios, input.mask);
    return {
      loss: divideOrZero(tf.sum(pairLosses), sumOver(pairs, pairs).sum),
      pairLosses,
      implicitRewards: tf.mul(beta, logRatios),
    };
  });
}

const pairMetrics = ({ chosen, rejected, pairs }: Pair, beta: number): Metrics => ({
  'dpo/pairs': sumOver(pairs, pairs),
  'dpo/chosen_reward': meanOver(tf.mul(beta, chosen), pairs),
  'dpo/rejected_reward': meanOver(tf.mul(beta, rejected), pairs),
  'dpo/margin': meanOver(tf.mul(beta, tf.sub(chosen, rejected)), pairs),
  'dpo/accuracy': meanOver(tf.greater(chosen, rejected), pairs),
});

/**
 * DPO as a recipe with no estimator: {@link dpoLoss} on the {@link preferencePairs} that `rewards` make
 * in each group, averaged over the pairs of the mini-batch. Sampled groups give online DPO, and a fixed
 * pair is a group of two with the rewards 1 and 0. Micro-batches keep groups whole, and the
 * two `aot` forms, which sort the pairs of a mini-batch, take it in one piece.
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
    wholeBatches: sortingForms.includes(settings.form),
    surrogate: ({ refLogProbs, rewards, groupIds, mask }, { logProbs }) => {
      const pairs = livePairs(preferencePairs({ scores: rewards, groupIds }), mask);
      const input = { logProbs, refLogProbs, mask, pairs };
      return {
        loss: {
          sum: tf.sum(dpoLoss(input, settings).pairLosses),
          count: sumOver(pairs, pairs).sum,
        },
        metrics: withoutGradient(() => pairMetrics(compare(input, settings), settings.beta)),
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
