/** Minimal steps, so that core is tested without any algorithm package. */
import * as tf from '@tensorflow/tfjs';

import {
  defineRecipe,
  defineStep,
  meanOver,
  sequenceMean,
  sequenceSum,
  tokenMean,
  tokenSum,
} from '../src/index.js';

/** The reward itself is the advantage. */
export const rawReward = defineStep({
  name: 'rawReward',
  estimate: ({ rewards }) => ({ advantages: rewards }),
});

export const unclipped = defineStep({
  name: 'unclipped',
  needs: ['advantages'],
  surrogate: ({ advantages }, { ratio }) => ({ loss: tf.neg(tf.mul(ratio, advantages)) }),
});

export const reinforce = defineRecipe('reinforce', [rawReward, unclipped]);

/** Each token's loss is its log-prob, so a test can state the losses directly. */
export const identity = defineRecipe('identity', [
  defineStep({
    name: 'identity',
    surrogate: ({ mask }, { logProbs }) => ({
      loss: logProbs,
      metrics: { mean: meanOver(logProbs, mask) },
    }),
  }),
]);

export const nearReference = defineStep({
  name: 'nearReference',
  needs: ['refLogProbs'],
  term: ({ refLogProbs }, { logProbs }) => ({ loss: tf.squaredDifference(logProbs, refLogProbs) }),
});

/** A batch for `loss`, with zeros for what is not given. */
export const handMade = (mask: number[][], advantages?: number[][]) => ({
  mask: tf.tensor(mask),
  oldLogProbs: tf.zeros([mask.length, mask[0]!.length]),
  advantages: tf.tensor(advantages ?? mask.map((row) => row.map(() => 0))),
});

/** Rollouts with full masks of two tokens, unless `mask` says otherwise. */
export const rolloutsWith = (
  rewards: number[],
  groupIds: number[],
  mask = rewards.map(() => [1, 1]),
) => {
  const { advantages, ...columns } = handMade(mask);
  advantages.dispose();
  return { ...columns, rewards: tf.tensor(rewards), groupIds: tf.tensor(groupIds) };
};

/** Our reduction for one of verl's aggregation modes. */
export const reductionOf = (aggregation: string, divisor: number) =>
  ({
    'token-mean': tokenMean(),
    'token-sum': tokenSum(),
    'seq-mean-token-mean': sequenceMean(),
    'seq-mean-token-sum': sequenceSum(),
    'seq-mean-token-sum-norm': sequenceSum({ divisor }),
  })[aggregation]!;

/** Multiplies the policy term by the batch's `weights`, as the peers' losses can. */
export const givenWeights = defineStep({
  name: 'givenWeights',
  optional: ['weights'],
  weight: ({ weights, mask }) => ({ weights: weights ?? mask }),
});
