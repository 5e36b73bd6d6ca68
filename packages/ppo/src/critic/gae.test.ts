import * as tf from '@tensorflow/tfjs';
import { describe as describeAlgorithm } from '@polopt/core';
import {
  expectChecksShapes,
  expectClose,
  loadVectors,
  prepared,
  tensors,
  underMask,
} from '@polopt/core/testing';
import { expect, test } from 'vitest';

import { discountedReturns, gae, ppo, whiten } from '../index.js';

test.each(loadVectors('advantage-gae'))(
  'matches verl: $name',
  async ({ params, inputs, expected }) => {
    const { advantages, returns } = gae(tensors(inputs), params);
    await expectClose(advantages, underMask(expected.rawAdvantages, inputs.mask));
    await expectClose(returns, underMask(expected.returns, inputs.mask));
    const { rewards: tokenRewards, ...rest } = inputs;
    const { batch } = await prepared(ppo(params), { ...rest, tokenRewards });
    await expectClose(batch.advantages, underMask(expected.advantages, inputs.mask));
    await expectClose(batch.returns, returns);
  },
);

test.each([9, NaN, -Infinity])('steps over tool output whose value is %d', async (junk) => {
  const input = tensors({
    mask: [[1, 0, 1]],
    rewards: [[0, junk, 1]],
    values: [[0.5, junk, 0.25]],
  });
  await expectClose(gae(input, { lambda: 0.5 }).advantages, [[0.125, 0, 0.75]], 0);
  await expectClose(discountedReturns(input), [[1, 0, 1]], 0);
  await expectClose(discountedReturns(input, { gamma: 0.5 }), [[0.5, 0, 1]], 0);
});

test('an episode that a time limit cut off is worth as much as one that goes on', async () => {
  // A reward of 1 for ever is worth 2 at a gamma of 1/2, so a critic that says 2 is never surprised.
  const mask = [
    [1, 0, 1, 0],
    [1, 1, 0, 0],
  ];
  const [rewards, values] = [1, 2].map((x) => Array(2).fill([x, x, x, x]));
  const [finalValues, options] = [[2, 0], { gamma: 0.5, lambda: 1 }];
  const returns = [
    [2, 0, 2, 0],
    [1.5, 1, 0, 0],
  ];
  await expectClose(gae(tensors({ mask, rewards, values, finalValues }), options).returns, returns);
  const { batch } = await prepared(ppo(options), {
    mask,
    tokenRewards: rewards,
    values,
    finalValues,
  });
  await expectClose(batch.returns, returns);
});

test('the outcome falls on the last live token, beside token rewards', async () => {
  const { batch } = await prepared(ppo({ gamma: 0, whiten: false }), {
    rewards: [1, 2, 4],
    mask: [
      [1, 0, 1, 0],
      [1, 1, 1, 1],
      [0, 0, 0, 0],
    ],
    values: Array(3).fill([0, 0, 0, 0]),
    tokenRewards: Array(3).fill([0.5, 0.5, 0.5, 0.5]),
  });
  await expectClose(
    batch.advantages,
    [
      [0.5, 0, 1.5, 0],
      [0.5, 0.5, 0.5, 2.5],
      [0, 0, 0, 0],
    ],
    0,
  );
});

test.each(loadVectors('whiten'))(
  'whiten matches verl: $name',
  async ({ params, inputs, expected }) => {
    await expectClose(whiten(tensors(inputs), params), underMask(expected.values, inputs.mask));
  },
);

test('whiten gives 0 to equal values and to a lone token, and adds epsilon to the variance', async () => {
  await expectClose(
    whiten({ values: tf.fill([1, 7], 100.1), mask: tf.ones([1, 7]) }),
    Array(7).fill(0),
    0,
  );
  await expectClose(whiten(tensors({ values: [[3, NaN]], mask: [[1, 0]] })), [[0, 0]], 0);
  await expectClose(whiten(tensors({ values: [[0, 2]], mask: [[1, 1]] }), { epsilon: 2 }), [
    [-0.5, 0.5],
  ]);
});

test('each function checks its shapes', async () => {
  const grid = [
    [1, 1],
    [1, 1],
  ];
  await expectChecksShapes(gae, { rewards: grid, values: grid, mask: grid });
  await expectChecksShapes(discountedReturns, { rewards: grid, mask: grid });
  await expectChecksShapes(whiten, { values: grid, mask: grid });
});

test('the recipe', () => {
  expect(describeAlgorithm(ppo())).toMatchObject({
    name: 'ppo',
    needs: ['values'],
    outputs: ['values'],
    steps: [
      { name: 'generalizedAdvantage', options: { gamma: 1, lambda: 0.95 } },
      { name: 'whitenAdvantages', options: { shiftMean: true, epsilon: 1e-8 } },
      { name: 'tokenRatio' },
      { name: 'clippedSurrogate', options: { clipLow: 0.2, clipHigh: 0.2 } },
      { name: 'valueLoss', options: { clipRange: 0.2, coefficient: 1 } },
      { name: 'tokenMean' },
    ],
  });
  expect(
    describeAlgorithm(ppo({ valueClip: Infinity, valueCoefficient: 0.1 })).steps[4]!.options,
  ).toEqual({
    clipRange: Infinity,
    coefficient: 0.1,
  });
});
