/** Rewards from the policy's own certainty (arXiv 2603.08660), as its authors' code has them. */
import * as tf from '@tensorflow/tfjs';
import {
  defineStep,
  divideOrZero,
  groupMax,
  groupSum,
  type Metrics,
  type Plugin,
  rowMean,
  type Tensors,
  withoutGradient,
} from '@polopt/core';
import {
  centerGroups,
  checkShapes,
  checkTensor,
  isScored,
  liveRows,
  lowest,
  parse,
  rowSum,
  summaries,
  toBool,
  toFloat,
} from '@polopt/core/internal';
import { z } from 'zod';

import { adviseOnScore } from '../advice.js';
import { isRight, meanOverPrompts } from '../abstaining/outcomes.js';

/** A measure of how certain the policy was of a response; see {@link intrinsicScores}. */
export type IntrinsicKind = 'trajectoryEntropy' | 'probability' | 'tokenEntropy' | 'selfCertainty';

/** Options of {@link intrinsicReward} and {@link intrinsicScores}. */
export type IntrinsicOptions<Kind extends IntrinsicKind = IntrinsicKind> = {
  /** Default `trajectoryEntropy`, which needs no further column. */
  readonly kind?: Kind;
};

/**
 * The column that each kind reads.
 *
 * @inline
 */
type ColumnOf = {
  trajectoryEntropy: 'oldLogProbs';
  probability: 'oldLogProbs';
  tokenEntropy: 'entropies';
  selfCertainty: 'selfCertainties';
};

type Formula = (values: tf.Tensor, mask: tf.Tensor) => tf.Tensor;

const kinds: { [Kind in IntrinsicKind]: [column: ColumnOf[Kind], formula: Formula] } = {
  trajectoryEntropy: ['oldLogProbs', rowMean],
  probability: ['oldLogProbs', (logProbs, mask) => tf.exp(rowSum(logProbs, mask))],
  tokenEntropy: ['entropies', (entropies, mask) => tf.neg(rowMean(entropies, mask))],
  selfCertainty: ['selfCertainties', rowMean],
};

const schema = z.strictObject({
  kind: z
    .enum(['trajectoryEntropy', 'probability', 'tokenEntropy', 'selfCertainty'])
    .default('trajectoryEntropy'),
});

/**
 * KL(uniform ‖ π) at each position of `logits`, `[B,T,V]` or `[N,V]`, with no gradient. The formula is
 * second-hand. A logit of −Infinity makes it infinite, so take it before any top-k or top-p.
 *
 *     logsumexp(logits) − mean(logits) − ln V
 */
export function selfCertainty(input: Tensors<'logits'>): tf.Tensor {
  const logits = (input as Partial<typeof input> | undefined)?.logits;
  checkTensor('selfCertainty', 'logits', logits);
  checkShapes('selfCertainty', input, { logits: logits.rank === 2 ? 'B V' : 'B T V' });
  return withoutGradient(() => summaries.selfCertainties(toFloat(logits)));
}

/**
 * Each response's certainty, `[B]`, from one `[B,T]` column. A row with no live token gets NaN.
 *
 *     trajectoryEntropy    mean(oldLogProbs)
 *     probability          exp(sum(oldLogProbs)), which underflows on long responses
 *     tokenEntropy         −mean(entropies)
 *     selfCertainty        mean(selfCertainties)
 */
export function intrinsicScores<Kind extends IntrinsicKind = 'trajectoryEntropy'>(
  input: Tensors<'mask' | NoInfer<ColumnOf[Kind]>>,
  options: IntrinsicOptions<Kind> = {},
): tf.Tensor {
  const [column, formula] = kinds[parse('intrinsicScores', schema, options).kind];
  checkShapes('intrinsicScores', input, { mask: 'B T', [column]: 'B T' });
  const { mask, [column]: values } = input as Tensors<'mask' | ColumnOf[IntrinsicKind]>;
  // An empty response would otherwise be the most certain of all.
  return withoutGradient(() => tf.where(toBool(liveRows(mask)), formula(values, mask), NaN));
}

/**
 * How well certainty tracks the truth, from `pseudoRewards` and the true `rewards`, both `[B]`. Each is
 * a mean over prompts, which is our reading, and leaves out rows where either is NaN.
 *
 * - `reward_accuracy`: whether the top-scored response is right. Those that tie share the credit.
 * - `reward_correlation`: the point-biserial correlation with being right; 0 if either is constant.
 */
export function intrinsicMetrics(
  input: Tensors<'pseudoRewards' | 'rewards' | 'groupIds'>,
): Metrics {
  checkShapes('intrinsicMetrics', input, { pseudoRewards: 'B', rewards: 'B', groupIds: 'B' });
  const { pseudoRewards, rewards, groupIds } = input;
  return withoutGradient(() => {
    const known = tf.logicalAnd(isScored(pseudoRewards), isScored(rewards));
    const scores = tf.where(known, toFloat(pseudoRewards), lowest);
    const top = tf.logicalAnd(known, tf.equal(scores, groupMax(scores, groupIds)));
    const right = toFloat(isRight(rewards));

    const x = centerGroups(tf.where(known, scores, NaN), groupIds);
    const y = centerGroups(tf.where(known, right, NaN), groupIds);
    const correlation = divideOrZero(
      groupSum(tf.mul(tf.div(x.centered, x.unit ?? 1), y.centered), groupIds),
      tf.sqrt(tf.mul(x.squares, y.squares)),
    );
    return {
      reward_accuracy: meanOverPrompts(right, top, groupIds),
      reward_correlation: meanOverPrompts(correlation, known, groupIds),
    };
  });
}

/**
 * Trains on {@link intrinsicScores}, so it needs no answers. The given rewards, which may be NaN,
 * serve only its {@link intrinsicMetrics}.
 */
export function intrinsicReward<Kind extends IntrinsicKind = 'trajectoryEntropy'>(
  options: IntrinsicOptions<Kind> = {},
): Plugin<NoInfer<Exclude<ColumnOf[Kind], 'oldLogProbs'>>> {
  const settings = parse('intrinsicReward', schema, options);
  const [column] = kinds[settings.kind];
  const plugin = defineStep({
    name: 'intrinsicReward',
    options: settings,
    needs: column === 'oldLogProbs' ? [] : [column],
    needsNoRewards: true,
    score: (rollouts) => {
      const pseudoRewards = intrinsicScores(rollouts, settings);
      return { rewards: pseudoRewards, metrics: intrinsicMetrics({ ...rollouts, pseudoRewards }) };
    },
    advise: ({ steps }) => adviseOnScore('intrinsicReward', steps),
  });
  return plugin as Plugin;
}
