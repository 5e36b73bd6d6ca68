import * as tf from '@tensorflow/tfjs';
import { advise, defineStep, loadState, pipe, saveState } from '@polopt/core';
import {
  expectChecksShapes,
  expectClose,
  expectRefusal,
  prepared,
  tensors,
} from '@polopt/core/testing';
import { groupAdvantages, grpo } from '@polopt/grpo';
import fc from 'fast-check';
import { expect, test } from 'vitest';

import { adaptHipoMultiplier, hipo, hipoAdvantages, type HipoOptions } from './index.js';

const withHipo = (options?: HipoOptions) => pipe(grpo({ beta: 0 }), hipo(options));
const population = { std: 'population', epsilon: 0 } as const;

// Standardised by the population's spread, each of these is ±1.
const given = {
  utilityRewards: [1, 0, 1, 0],
  constraintRewards: [0.75, 0.75, 0.25, 0.25],
  groupIds: [0, 0, 0, 0],
};
const rollouts = {
  rewards: [0, 0, 1, 1],
  rewardComponents: given.utilityRewards.map((u, i) => [u, given.constraintRewards[i]]),
};

test('adds the two standardised rewards, and a tied one adds nothing', async () => {
  await expectClose(hipoAdvantages(tensors(given), population), [3, 1, -1, -3]);
  const tied = tensors({ ...given, constraintRewards: [0.7, 0.7, 0.7, 0.7] });
  await expectClose(hipoAdvantages(tied, population), [1, -1, 1, -1]);
});

test('is GRPO at a multiplier of 0, sums to 0 in a group, and ignores either reward’s scale', () => {
  const score = fc.integer({ min: 0, max: 8 }).map((x) => x / 8);
  const scores = fc.array(score, { minLength: 8, maxLength: 8 });
  const property = fc.asyncProperty(scores, scores, async (utilityRewards, constraintRewards) => {
    const input = tensors({
      utilityRewards,
      constraintRewards,
      groupIds: [0, 0, 0, 0, 1, 1, 1, 1],
    });
    const plain = groupAdvantages({ ...input, rewards: input.utilityRewards });
    await expectClose(hipoAdvantages(input, { multiplier: 0 }), plain);
    const advantages = hipoAdvantages(input, { epsilon: 0 });
    await expectClose(tf.sum(tf.reshape(advantages, [2, 4]), 1), [0, 0]);
    const rescaled = {
      ...input,
      utilityRewards: tf.mul(input.utilityRewards, 7),
      constraintRewards: tf.mul(input.constraintRewards, 0.1),
    };
    await expectClose(hipoAdvantages(rescaled, { epsilon: 0 }), advantages);
  });
  return fc.assert(property, { numRuns: 8 });
});

test('the multiplier stays in its bounds, and inside them rises just when the average falls short', () => {
  const means = fc.array(fc.integer({ min: 0, max: 64 }).map((x) => x / 64));
  const options = { stepSize: 3, maxMultiplier: 4, threshold: 0.501, smoothing: 0.5 };
  fc.assert(
    fc.property(means, (batchMeans) => {
      let last = { multiplier: 2 };
      for (const batchMean of batchMeans) {
        const next = adaptHipoMultiplier({ ...last, batchMean }, options);
        expect(next.multiplier).toBeGreaterThanOrEqual(0);
        expect(next.multiplier).toBeLessThanOrEqual(4);
        const rises = next.average < options.threshold && last.multiplier < 4;
        expect(next.multiplier > last.multiplier).toBe(rises);
        last = next;
      }
    }),
  );
});

test('a batch has the multiplier from before it, which follows raw means through a save', async () => {
  const algorithm = withHipo(population);
  const first = await prepared(algorithm, rollouts);
  await expectClose(first.batch!.advantages, [3, 1, -1, -3]);
  expect(first.metrics).toMatchObject({ 'hipo/multiplier': 2, 'hipo/constraint': 0.5 });

  // λ = 2 + 0.07·(0.7 − 0.5). Then the average is 0.9·0.5 + 0.1·0.9, and λ gains 0.07·0.16.
  const better = { ...rollouts, rewardComponents: [1, 1, 0.8, 0.8].map((s) => [0, s]) };
  const second = await prepared(algorithm, better, loadState(algorithm, saveState(first.state)));
  await expectClose(second.batch!.advantages, [2.014, 2.014, -2.014, -2.014]);
  const third = await prepared(algorithm, rollouts, second.state);
  await expectClose(third.metrics['hipo/multiplier']!, 2.0252);
});

test('the multiplier follows all rows, even if selection leaves none', async () => {
  const none = defineStep({
    name: 'none',
    select: ({ rewards }) => ({ keep: tf.less(rewards, 0) }),
  });
  const { batches, state } = await prepared(pipe(withHipo(), none), rollouts);
  expect(batches).toEqual([]);
  const { metrics } = await prepared(withHipo(), rollouts, state);
  await expectClose(metrics['hipo/multiplier']!, 2.014);
});

test('the utility is the weighted sum of the other rewards, and a NaN is left out', async () => {
  const { batch, metrics } = await prepared(withHipo({ ...population, constraint: 0 }), {
    rewards: [0, 0, 0],
    rewardComponents: [
      [1, 2, NaN],
      [NaN, 0, 1],
      [0, NaN, NaN],
    ],
    rewardWeights: [0, 1, 2].map(() => [0, 1, 3]),
  });
  await expectClose(batch!.advantages, [-1 + 2, 1, -2]);
  expect(metrics['hipo/constraint']).toBe(0.5);

  const unscored = await prepared(withHipo(), { rewards: [1], rewardComponents: [[1, NaN]] });
  expect(unscored.state).toEqual({ hipo: { multiplier: 2, applied: 2 } });
});

test('warns of a step that changes only the sum of the rewards', () => {
  const bonus = defineStep({ name: 'bonus', shape: ({ rewards }) => ({ rewards }) });
  expect(advise(withHipo(), {})).toEqual([]);
  expect(advise(pipe(withHipo(), bonus), {})).toEqual([expect.stringContaining('Remove bonus')]);
});

test('refuses bad input', async () => {
  await expect(prepared(withHipo(), { rewards: [1], rewardComponents: [[1]] })).rejects.toThrow(
    'two rewards or more',
  );
  await expect(prepared(withHipo({ constraint: 2 }), rollouts)).rejects.toThrow('there are 2');
  await expectRefusal(() => hipo({ multiplier: 30 }), 'INVALID_OPTION', 'at most "maxMultiplier"');
  await expectRefusal(
    () => adaptHipoMultiplier({ multiplier: 2, batchMean: NaN }),
    'INVALID_VALUE',
    '"batchMean" is NaN',
  );
  await expectChecksShapes(hipoAdvantages, given);
});
