import * as tf from '@tensorflow/tfjs';
import {
  advise,
  defineRecipe,
  defineStep,
  gatherRows,
  gradients,
  lossAndGradient,
  microBatches,
} from '@polopt/core';
import {
  expectChecksShapes,
  expectClose,
  expectRefusal,
  finiteDifferences,
  prepared,
  tensors,
} from '@polopt/core/testing';
import { policyGradient } from '@polopt/ppo';
import { expect, test } from 'vitest';

import { real, realAdvantages, realLoss, type RealOptions } from '../index.js';

const scores = [1, 2];
// They need not sum to 1. ŷ = [1.7, 1.1, 0.7], and the label is 2.
const probabilities = [
  [0.1, 0.8],
  [0.7, 0.2],
  [0.1, 0.3],
];
const arrays = {
  scoreLogProbs: probabilities.map((row) => row.map(Math.log)),
  scoreLabels: [2, 2, 2],
  groupIds: [0, 0, 0],
};
const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);
function clampedScores(rewards: number[]) {
  const centered = rewards.map((x) => x - sum(rewards) / rewards.length);
  const std = Math.sqrt(sum(centered.map((x) => x * x)) / rewards.length);
  return centered.map((x) => Math.max(-1, Math.min(1, x / std)));
}
const [byError, byLabel] = [clampedScores([-0.09, -0.81, -1.69]), clampedScores([0.8, 0.2, 0.3])];
const direct = ([a, b]: number[]) => (Math.exp(a!) + 2 * Math.exp(b!) - 2) ** 2 - b!;
const recipe = (options?: RealOptions) =>
  defineRecipe('real', [real({ scores, ...options }), policyGradient()]);

test('the advantage is two clamped z-scores, and so within 1 + lambda', async () => {
  const expected = byError.map((x, i) => x + 0.5 * byLabel[i]!);
  expect(Math.max(...expected)).toBe(1.5);
  await expectClose(realAdvantages(tensors(arrays), { scores, lambda: 0.5 }), expected);
});

test('an affine change of the rewards changes nothing, and a group of one gets 0', async () => {
  // Halving the scores and the label quarters the squared error.
  const halved = tensors({ ...arrays, scoreLabels: [1, 1, 1] });
  await expectClose(realAdvantages(halved, { scores: [0.5, 1], lambda: 0 }), byError);
  const alone = tensors({ ...arrays, groupIds: [0, 1, 2] });
  await expectClose(realAdvantages(alone, { scores }), [0, 0, 0], 0);
});

// A fourth response wrote no score. Each has a token of reasoning and one of answer.
const rollouts = {
  rewards: [1, 0, NaN, 0],
  rowIds: [0, 1, 2, 3],
  mask: [0, 1, 2, 3].map(() => [1, 1]),
  answerMask: [0, 1, 2, 3].map(() => [0, 1]),
  scoreLabels: [2, 2, 2, 2],
  scoreLogProbs: [...arrays.scoreLogProbs, [NaN, Infinity]],
  scoreMask: [1, 1, 1, 0].map((live) => [live, live]),
};

test('the loss is REINFORCE on the reasoning and the direct term, in any split', async () => {
  const algorithm = recipe({ beta: 0.5 });
  const batch: any = (await prepared(algorithm, rollouts)).batch;
  const outputs = { logProbs: tf.fill([4, 2], -1), scoreLogProbs: batch.scoreLogProbs };
  const advantages = [...byError.map((x, i) => x + byLabel[i]!), 0];
  const value = sum(advantages) / 8 + (0.5 * sum(arrays.scoreLogProbs.map(direct))) / 3;
  const slopes = arrays.scoreLogProbs.flatMap((row) => finiteDifferences(direct, row));
  const byScores = [...slopes.map((x) => (0.5 * x) / 3), 0, 0];

  const whole = lossAndGradient(algorithm, batch, outputs);
  await expectClose(whole.value, value);
  await expectClose(
    whole.gradients.logProbs,
    advantages.map((x) => [-x / 8, 0]),
  );
  await expectClose(whole.gradients.scoreLogProbs, byScores);

  const table = tf.variable(tf.tensor([...arrays.scoreLogProbs, [0, 0]]));
  const split = gradients(algorithm, microBatches(batch, { size: 3 }), (micro: any) => ({
    logProbs: tf.fill(micro.mask.shape, -1),
    scoreLogProbs: gatherRows(table, tf.cast(micro.rowIds, 'int32')),
  }));
  await expectClose(split.value, value);
  await expectClose(split.grads[table.name]!, byScores);
  table.dispose();
});

test('on a toy policy, r·∇log π + ∇r has the expectation ∇E[r]', async () => {
  // θ picks one of two reasonings, and also moves the scores that follow each.
  const logProbsAt = (x: number) => [0.5, -1].map((slope) => [slope * x - 2, -1 - x]);
  const chances = (x: number) => [1 / (1 + Math.exp(-x)), 1 / (1 + Math.exp(x))];
  const expected = ([x]: number[]) =>
    -sum(logProbsAt(x!).map((row, i) => chances(x!)[i]! * direct(row)));

  const rewardsAt = (x: tf.Tensor) => {
    const scoreLogProbs = tf.add(tf.mul(x, tf.tensor([0.5, -1, -1, -1], [2, 2])), [-2, -1]);
    return tf.neg(realLoss({ scoreLogProbs, scoreLabels: tf.tensor([2, 2]) }, { scores }));
  };
  const sampled = rewardsAt(tf.scalar(0.3));
  const estimate = tf.grad((x) => {
    const reinforce = tf.mul(sampled, tf.log(tf.sigmoid(tf.mul(x, [1, -1]))));
    return tf.sum(tf.mul(chances(0.3), tf.add(reinforce, rewardsAt(x))));
  });
  await expectClose(estimate(tf.scalar(0.3)), finiteDifferences(expected, [0.3]));
});

test('beta 0 needs no output, and shaping is warned of', () => {
  expect(recipe({ beta: 0 }).outputs).toEqual([]);
  const penalty = defineStep({ name: 'penalty', shape: () => ({}) });
  expect(advise(penalty(recipe()), {})).toEqual([expect.stringContaining('Remove penalty')]);
});

test('bad input is refused', async () => {
  await expectChecksShapes((input) => realAdvantages(input, { scores }), arrays);
  const input = tensors(arrays);
  await expectRefusal(() => realLoss(input), 'INVALID_SHAPE', 'K = 5');
  await expectRefusal(() => real({ scores: [1, 1] }), 'INVALID_OPTION', 'twice');
  await expect(prepared(recipe(), { ...rollouts, scoreLabels: [2, 0, 2, 2] })).rejects.toThrow(
    '"scoreLabels" must be among 1, 2',
  );
  await expect(
    prepared(recipe(), { ...rollouts, scoreLogProbs: [...probabilities, [0, 0]] }),
  ).rejects.toThrow('logarithms');
});
