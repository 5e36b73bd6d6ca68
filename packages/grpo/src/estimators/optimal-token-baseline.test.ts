import { pipe } from '@polopt/core';
import {
  expectChecksShapes,
  expectClose,
  loadVectors,
  prepared,
  tensors,
} from '@polopt/core/testing';
import { describe, test } from 'vitest';

import { grpo, optimalTokenAdvantages, optimalTokenBaseline } from '../index.js';

describe.each([
  ['advantage-otb', false],
  ['advantage-otb-multi-turn', true],
])('%s', (file, multiTurn) => {
  test.each(loadVectors(file))('matches verl: $name', async ({ params, inputs, expected }) => {
    const options = { ...params, multiTurn };
    await expectClose(optimalTokenAdvantages(tensors(inputs), options), expected.advantages);
    if (inputs.weights) return;
    const { rewards: tokenRewards, ...rest } = inputs;
    const algorithm = pipe(grpo({ beta: 0 }), optimalTokenBaseline(options));
    const { batch } = await prepared(algorithm, { ...rest, tokenRewards });
    await expectClose(batch.advantages, expected.advantages);
  });
});

// Of two tokens with the chances 0.8 and 0.2, the likely one has the energy 0.08 and the other 1.28.
const pair = {
  rewards: [[0], [1]],
  oldLogProbs: [[Math.log(0.8)], [Math.log(0.2)]],
  sumProbSquared: [[0.68], [0.68]],
  mask: [[1], [1]],
  groupIds: [7, 7],
};

test('the response with the larger gradient sets the baseline', () =>
  expectClose(optimalTokenAdvantages(tensors(pair)), [[-16 / 17], [1 / 17]]));

test('refuses bad shapes', () => expectChecksShapes(optimalTokenAdvantages, pair));
