import * as tf from '@tensorflow/tfjs';
import { pipe } from '@polopt/core';
import {
  expectChecksShapes,
  expectClose,
  expectRefusal,
  prepared,
  reinforce,
  tensors,
} from '@polopt/core/testing';
import { expect, test } from 'vitest';

import { type EntropyWeight, entropyWeightedAdvantages, entropyWeighting } from './index.js';

const given = {
  advantages: [[2, NaN, -1, 3]],
  entropies: [[0.5, NaN, 2, 1]],
  mask: [[1, 0, 1, 1]],
};

test.each<[string, EntropyWeight, number[]]>([
  ['entropy', ({ entropies }) => entropies, [1, 0, -2, 3]],
  ['its inverse', ({ entropies }) => tf.div(1, entropies), [4, 0, -0.5, 3]],
  ['position', ({ positions }) => positions, [0, 0, -1, 6]],
  ['length', ({ lengths }) => lengths, [6, 0, -3, 9]],
  ['a condition', ({ entropies }) => tf.greater(entropies, 0.75), [0, 0, -1, 3]],
])('weighs live tokens by %s', async (_, weight, expected) => {
  await expectClose(entropyWeightedAdvantages(tensors(given), { weight }), [expected]);
});

test('the step weighs what the estimator gave, and refuses a weight that is not finite', async () => {
  const rollouts = { rewards: [2], entropies: given.entropies, mask: given.mask };
  const run = (weight: EntropyWeight) =>
    prepared(pipe(reinforce, entropyWeighting({ weight })), rollouts);
  await expectClose((await run(({ entropies }) => entropies)).batch.advantages, [[1, 0, 4, 2]]);
  await expect(run(({ positions }) => tf.div(1, positions))).rejects.toThrow(
    /"entropyWeighting".*must be finite/,
  );
});

test('refuses bad shapes, and no function', async () => {
  const weight: EntropyWeight = ({ mask }) => mask;
  await expectChecksShapes((input) => entropyWeightedAdvantages(input, { weight }), given);
  const input = tensors(given);
  await expectRefusal(
    () => entropyWeightedAdvantages(input, { weight: ({ mask }) => tf.sum(mask, 1) }),
    'INVALID_SHAPE',
    '"weight()" must have shape [B = 1, T = 4]',
  );
  await expectRefusal(() => entropyWeighting({} as any), 'INVALID_OPTION', 'Expected a function');
});
