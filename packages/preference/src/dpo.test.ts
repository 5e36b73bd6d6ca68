import * as tf from '@tensorflow/tfjs';
import {
  advise,
  defineStep,
  gatherRows,
  gradients,
  lossAndGradient,
  microBatches,
  pipe,
} from '@polopt/core';
import {
  expectChecksShapes,
  expectClose,
  expectLoss,
  expectRefusal,
  loadVectors,
  nearReference,
  prepared,
  rawReward,
  tensors,
  testLaws,
} from '@polopt/core/testing';
import fc from 'fast-check';
import { afterEach, describe, expect, test } from 'vitest';

import { dpo, dpoLoss, type DpoOptions, preferencePairs } from './index.js';

afterEach(() => tf.disposeVariables());

const softplus = (x: number) => Math.log1p(Math.exp(x));

test.each(loadVectors('loss-dpo'))('matches TRL: $name', async ({ params, inputs, expected }) => {
  const { lossType, divergence, ...rest } = params;
  const options = {
    ...rest,
    ...(lossType === 'sigmoid_norm'
      ? { perToken: true }
      : { form: lossType.replace(/_(.)/, (_, next) => next.toUpperCase()) }),
    divergence: { forward_kl: 'forwardKl', js_divergence: 'jensenShannon' }[divergence],
  };
  const [rewards, groupIds] = [
    [1, 1, 1, 1, 0, 0, 0, 0],
    [0, 1, 2, 3, 0, 1, 2, 3],
  ];
  const pairs = preferencePairs(tensors({ scores: rewards, groupIds }));
  const given: any = { ...tensors(inputs), pairs };
  const { loss, pairLosses } = dpoLoss(given, options);
  await expectClose(loss, expected.loss);
  // TRL lists the losses of the sorting forms by rank, and we leave each with its pair.
  const listed = (losses) =>
    lossType.startsWith('aot') ? losses.toSorted((a, b) => a - b) : losses;
  await expectClose(
    listed([...(await tf.sum(pairLosses, 1).data())]),
    listed([...expected.pairLosses, 0, 0, 0, 0]),
  );
  const slope = tf.grad((logProbs) => dpoLoss({ ...given, logProbs }, options).loss);
  await expectClose(slope(given.logProbs), expected.grad);

  // TRL's metrics are of whole responses, even where its loss is per token.
  const names = !['sigmoid_norm', 'ipo'].includes(lossType) && {
    chosenReward: 'dpo/chosen_reward',
    rejectedReward: 'dpo/rejected_reward',
    margin: 'dpo/margin',
    accuracy: 'dpo/accuracy',
  };
  const unread = { oldLogProbs: inputs.mask, advantages: inputs.mask };
  const batch = { ...inputs, ...unread, rewards, groupIds };
  await expectLoss(dpo(options), { inputs: batch, expected }, names || {});
});

const onePair = (h: number) => ({
  logProbs: [[h - 1], [-1]],
  refLogProbs: [[-1], [-1]],
  mask: [[1], [1]],
  pairs: [
    [0, 1],
    [0, 0],
  ],
});

test.each([
  [0, {}, Math.LN2],
  [0, { labelSmoothing: 0.3 }, Math.LN2],
  [-3, { beta: 0.5, labelSmoothing: 0.2 }, 0.8 * softplus(1.5) + 0.2 * softplus(-1.5)],
  [-2000, {}, 200],
  [2000, {}, 0],
])('a margin of %d with %o costs %d', async (h, options, expected) => {
  await expectClose(dpoLoss(tensors(onePair(h)), options).loss, expected);
});

test.each([
  { form: 'discopop' },
  { form: 'exoPair', labelSmoothing: 0.1 },
  { divergence: 'forwardKl' },
] as const)('margins that overflow an exponential leave %o finite', async (options) => {
  for (const given of [-2000, 2000].map((h) => tensors(onePair(h)))) {
    const { value, grad } = tf.valueAndGrad(
      (logProbs) => dpoLoss({ ...given, logProbs }, options).loss,
    )(given.logProbs);
    expect([...(await value.data()), ...(await grad.data())].every(Number.isFinite)).toBe(true);
  }
});

test('a huge margin has a finite gradient', async () => {
  const given = tensors(onePair(-2000));
  const slope = tf.grad((logProbs) => dpoLoss({ ...given, logProbs }).loss);
  await expectClose(slope(given.logProbs), [-0.1, 0.1]);
});

// Group 5 makes two pairs, as its best two tie and one row is empty. Group 2 makes one, and group 9 none.
const logRatios = [0.5, -0.25, 1, 0, 2, 3, -1, 4];
const groups = {
  rewards: [1, 0, 1, 0, 1, 1, 1, 2],
  groupIds: [5, 2, 5, 5, 2, 9, 9, 5],
  mask: [[1], [1], [1], [1], [1], [1], [1], [0]],
  refLogProbs: logRatios.map(() => [-5]),
  rowIds: [0, 1, 2, 3, 4, 5, 6, 7],
};

test.each([1, 4, 8])('groups give the mean over their pairs, in pieces of %d', async (size) => {
  const algorithm = dpo({ beta: 1 });
  const { batch } = await prepared(algorithm, groups);
  const table = tf.variable(tf.tensor(logRatios.map((x) => [x - 5])));
  const { value, grads } = gradients(algorithm, microBatches(batch, { size }), (micro: any) => ({
    logProbs: gatherRows(table, tf.cast(micro.rowIds, 'int32')),
  }));
  const margins = [0.5, 1, 2.25];
  await expectClose(value, margins.reduce((sum, h) => sum + softplus(-h), 0) / 3);
  const [a, b, c] = margins.map((h) => 1 / (1 + Math.exp(h)) / 3) as [number, number, number];
  await expectClose(grads[table.name]!, [-a, c, -b, a + b, -c, 0, 0, 0]);
});

test.each(['aot', 'aotUnpaired'] as const)('%s keeps a mini-batch in one piece', async (form) => {
  const { batch } = await prepared(dpo({ form }), groups);
  expect(microBatches(batch, { size: 1 }).map(({ mask }) => mask.shape)).toEqual([[8, 1]]);
});

test('pairs are ranked by shaped rewards, and ties give no loss and no gradient', async () => {
  const tied = {
    rewards: [1, 1],
    mask: [
      [1, 0],
      [1, 1],
    ],
  };
  const brevity = defineStep({
    name: 'brevity',
    shape: ({ rewards, mask }) => ({ rewards: tf.sub(rewards, tf.sum(mask, 1)) }),
  });
  const outcome = async (algorithm: any) => {
    const { batch } = await prepared(algorithm, { ...tied, refLogProbs: tied.mask });
    const result = lossAndGradient(algorithm, batch, { logProbs: batch.mask });
    return tf.concat([result.value.flatten(), result.gradients.logProbs.flatten()]);
  };
  await expectClose(await outcome(dpo()), [0, 0, 0, 0, 0], 0);
  await expectClose(await outcome(pipe(dpo(), brevity)), [Math.LN2, -0.05, 0, 0.05, 0.05]);
});

test('warns of an estimator, whose advantages it does not read', () => {
  expect(advise(dpo(), { updatesPerBatch: 1 })).toEqual([]);
  expect(advise(pipe(dpo(), rawReward), {})).toEqual([expect.stringContaining('Remove rawReward')]);
});

test('refuses bad shapes, and options that its form would ignore', async () => {
  await expectChecksShapes(dpoLoss, onePair(1));
  for (const [options, message] of [
    [{ form: 'ipo', labelSmoothing: 0.1 }, 'take "labelSmoothing"'],
    [{ form: 'exoPair' }, 'needs a "labelSmoothing"'],
    [{ form: 'aot', divergence: 'forwardKl' }, 'take another "divergence"'],
    [{ tau: 1 }, 'takes "tau"'],
  ] as const) {
    await expectRefusal(() => dpo(options), 'INVALID_OPTION', message);
  }
});

describe('laws', () => {
  const settings: DpoOptions[] = [
    { beta: 1, labelSmoothing: 0.1 },
    { beta: 1, form: 'ipo' },
    { beta: 2, form: 'hinge' },
    { beta: 1, form: 'aot', tailWeight: 0.5 },
    { beta: 1, form: 'discopop', divergence: 'jensenShannon', tau: 1 },
  ];
  testLaws(fc.constantFrom(...settings.map((each) => pipe(dpo(each), nearReference))), { runs: 6 });
});
