import * as tf from '@tensorflow/tfjs';
import { advise, describe as describeAlgorithm, loss, pipe } from '@polopt/core';
import {
  expectChecksShapes,
  expectClose,
  expectRefusal,
  loadVectors,
  prepared,
  tensors,
} from '@polopt/core/testing';
import { expect, test } from 'vitest';

import { dapo, overlongFilter, overlongPenalties, overlongShaping } from './index.js';

test.each(loadVectors('overlong-trl'))(
  'the penalty matches TRL: $name',
  async ({ params, inputs, expected }) => {
    await expectClose(overlongPenalties(tensors(inputs), params), expected.penalties);
  },
);

test.each(loadVectors('overlong-verl'))(
  'the penalty matches verl: $name',
  async ({ params, inputs, expected }) => {
    const { penaltyFactor: penalty, ...lengths } = params;
    const penalties = overlongPenalties(tensors(inputs), { ...lengths, penalty, capped: false });
    await expectClose(penalties, expected.penalties);
    await expectClose(tf.add(penalties, inputs.rewards), expected.rewards);
  },
);

test('has the paper’s numbers', () => {
  expect(describeAlgorithm(dapo())).toMatchObject({
    name: 'dapo',
    needs: [],
    steps: [
      { name: 'dynamicSampling' },
      {
        name: 'overlongShaping',
        options: { maxLength: 20_480, bufferLength: 4096, penalty: 1, capped: true },
      },
      { name: 'groupRelative' },
      { name: 'tokenRatio' },
      { name: 'clippedSurrogate', options: { clipLow: 0.2, clipHigh: 0.28, dualClip: 10 } },
      { name: 'tokenMean' },
    ],
  });
  expect(dapo().steps.filter((step) => step.refill)).toMatchObject([{ name: 'dynamicSampling' }]);
  const bare = describeAlgorithm(
    dapo({ dualClip: false, overlong: false, dynamicSampling: false, scale: 'none' }),
  );
  expect(bare.steps).toMatchObject([
    { options: { scale: 'none' } },
    {},
    { options: { dualClip: false } },
    {},
  ]);
});

test('dynamic sampling judges raw rewards, and the penalty then shapes those kept', async () => {
  const { batch, metrics } = await prepared(dapo({ overlong: { maxLength: 3, bufferLength: 2 } }), {
    rewards: [1, 1, 0, 1, 0, 0.5, 2 ** -100, 0],
    groupIds: [5, 5, 9, 9, 9, 2, 7, 7],
    mask: [
      [1, 0, 0],
      [1, 1, 1],
      [1, 0, 0],
      [1, 0, 1],
      [1, 1, 1],
      [1, 0, 0],
      [1, 0, 0],
      [1, 0, 0],
    ],
  });
  await expectClose(batch.rewards, [0, 0.5, -1, 2 ** -100, 0], 0);
  await expectClose([metrics.kept_rows!, metrics['overlong/penalty_mean']!], [5, -0.3]);
});

test('a batch in which every group ties gives nothing to train on', async () => {
  expect((await prepared(dapo(), { rewards: Array(7).fill(100.1) })).batches).toEqual([]);
});

test('the filter drops cut-off responses before ties are judged', async () => {
  const arrays = {
    rewards: [1, 1, 0, 1, 0, 0],
    groupIds: [0, 0, 0, 1, 1, 1],
    truncated: [0, 0, 1, 0, 0, 1],
  };
  await expectClose(
    (await prepared(dapo({ overlongFilter: true }), arrays)).batch.rewards,
    [1, 0],
    0,
  );
});

test('so does the filter as a plug-in', async () => {
  const arrays = { rewards: [1, 0, 1, 0], truncated: [0, 1, 0, 1] };
  expect((await prepared(pipe(dapo(), overlongFilter()), arrays)).batches).toEqual([]);
});

test.each([
  ['batch', 0.25],
  ['prompt', 0.5],
] as const)('the token mean per %s is %d', async (meanOver, expected) => {
  const algorithm = dapo({ meanOver, dynamicSampling: false });
  const mask = [
    [1, 1, 0],
    [1, 1, 1],
    [1, 1, 1],
  ];
  const { batch } = await prepared(algorithm, { mask, groupIds: [0, 1, 1] });
  const advantages = tf.tensor([
    [-1, -1, 0],
    [0, 0, 0],
    [0, 0, 0],
  ]);
  await expectClose(
    loss(algorithm, { ...batch, advantages }, { logProbs: batch.oldLogProbs }).value,
    expected,
  );
});

test('warns when no response can reach the penalty', () => {
  const algorithm = dapo({ overlong: { maxLength: 100 } });
  expect(advise(algorithm, { maxNewTokens: 80 })).toEqual([
    expect.stringContaining('"maxLength":80'),
  ]);
  expect(advise(algorithm, { maxNewTokens: 81 })).toEqual([]);
  expect(advise(algorithm, {})).toEqual([]);
});

test('refuses a buffer longer than the limit, and names a misspelt option', async () => {
  await expectRefusal(
    () => overlongShaping({ maxLength: 4, bufferLength: 5 }),
    'INVALID_OPTION',
    'at most "maxLength"',
  );
  overlongShaping({ maxLength: 4, bufferLength: 4 });
  await expectRefusal(
    () => dapo({ overlong: { maxLenght: 4 } as any }),
    'INVALID_OPTION',
    'Did you mean "maxLength"?',
  );
  await expectRefusal(
    () => dapo({ overlong: { maxLength: '4' } as any }),
    'INVALID_OPTION',
    '"overlong.maxLength" is "4"',
  );
  await expectChecksShapes(overlongPenalties, { lengths: [1] });
});
