import * as tf from '@tensorflow/tfjs';
import { defineStep, pipe } from '@polopt/core';
import { centerGroups } from '@polopt/core/internal';
import {
  expectChecksShapes,
  expectClose,
  expectRefusal,
  loadVectors,
  prepared,
  reinforce,
  tensors,
} from '@polopt/core/testing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

import { calibrateGr3, gr3, gr3Constraint, gr3Factors } from './index.js';

const maskOf = (lengths: number[]) =>
  lengths.map((length) =>
    Array.from({ length: Math.max(...lengths, 1) }, (_, t) => Number(t < length)),
  );
const oneGroup = (rewards: number[], lengths: number[]) =>
  tensors({ rewards, lengths, groupIds: rewards.map(() => 0) });
const mean = (values: number[]) => values.reduce((a, b) => a + b) / values.length;

test.each(loadVectors('advantage-gr3'))(
  'matches prime-rl: $name',
  async ({ params, inputs, expected }) => {
    const { lengths, ...rest } = inputs;
    const { batch } = await prepared(pipe(reinforce, gr3(params)), {
      ...rest,
      mask: maskOf(lengths),
    });
    await expectClose(batch.rewards, expected.rewards);
    await expectClose(centerGroups(batch.rewards, batch.groupIds).centered, expected.advantages);
  },
);

test('the worked examples, in one of which a long right answer falls below the mean', async () => {
  const centered = (input: ReturnType<typeof oneGroup>) =>
    centerGroups(tf.mul(input.rewards, gr3Factors(input)), input.groupIds).centered;
  await expectClose(
    centered(oneGroup([1, 0.5, 0.8], [10, 20, 10])),
    [0.20915856, -0.25799648, 0.04883792],
  );
  const long = oneGroup([1, 1, 1, 1, 1, 1, 1, 0], [1, 1, 1, 1, 1, 1, 9, 1]);
  expect((await centered(long).data())[6]).toBeCloseTo(-0.2917, 4);
  await expectClose(gr3Constraint(long), Array(8).fill(1), 0);
});

const groups = fc
  .array(fc.tuple(fc.integer({ min: 0, max: 4 }), fc.integer({ min: 1, max: 500 })), {
    minLength: 2,
    maxLength: 8,
  })
  .map((rows) => ({
    rewards: rows.map(([quarters]) => quarters / 4),
    lengths: rows.map(([, length]) => length),
  }));
const alphas = fc.integer({ min: 1, max: 300 }).map((x) => x / 100);
const property = (
  name: string,
  check: (rewards: number[], lengths: number[], alpha: number) => Promise<void>,
) =>
  test(name, () =>
    fc.assert(
      fc.asyncProperty(groups, alphas, ({ rewards, lengths }, alpha) =>
        check(rewards, lengths, alpha),
      ),
    ),
  );
const factorsOf = async (lengths: number[], alpha: number) => [
  ...(await gr3Factors(oneGroup(lengths, lengths), { alpha }).data()),
];
const meets = async (rewards: number[], lengths: number[], alpha: number) =>
  (await gr3Constraint(oneGroup(rewards, lengths), { alpha }).data())[0] === 1;

describe('the factor', () => {
  property(
    'is within its bounds, falls with length, and ignores the unit of length',
    async (_, lengths, alpha) => {
      const factors = await factorsOf(lengths, alpha);
      factors.forEach((factor, i) => {
        expect(factor).toBeGreaterThan(1 / (1 + alpha * lengths.length));
        expect(factor).toBeLessThan(1);
        factors.forEach((other, j) => expect(factor > other).toBe(lengths[i]! < lengths[j]!));
      });
      await expectClose(
        await factorsOf(
          lengths.map((x) => 7 * x),
          alpha,
        ),
        factors,
      );
    },
  );

  property(
    'has a mean of at least 1/(1 + alpha), which equal or empty lengths reach',
    async (_, lengths, alpha) => {
      expect(mean(await factorsOf(lengths, alpha))).toBeGreaterThanOrEqual(1 / (1 + alpha) - 1e-7);
      for (const length of [0, 12])
        await expectClose(await factorsOf([length, length], alpha), Array(2).fill(1 / (1 + alpha)));
    },
  );

  property('centres the rewards as the paper decomposes it', async (rewards, lengths, alpha) => {
    const S = await factorsOf(lengths, alpha);
    const covariance = mean(rewards.map((R, i) => (R - mean(rewards)) * (S[i]! - mean(S))));
    const { batch } = await prepared(pipe(reinforce, gr3({ alpha })), {
      rewards,
      mask: maskOf(lengths),
    });
    await expectClose(
      centerGroups(batch.rewards, batch.groupIds).centered,
      rewards.map((R, i) => R * (S[i]! - mean(S)) + mean(S) * (R - mean(rewards)) - covariance),
    );
  });
});

describe('the constraint', () => {
  property(
    'is the paper’s inequality, holds at a low pass rate, and holds for any smaller alpha',
    async (rewards, lengths, alpha) => {
      const slack =
        Math.max(...rewards) / (1 + alpha) -
        mean(rewards.map((R, i) => R / (1 + (alpha * lengths[i]!) / mean(lengths))));
      fc.pre(Math.abs(slack) > 1e-6);
      expect(await meets(rewards, lengths, alpha)).toBe(slack > 0);
      if (mean(rewards) * (1 + alpha) <= Math.max(...rewards)) expect(slack).toBeGreaterThan(0);
      if (slack > 0) expect(await meets(rewards, lengths, alpha / 2)).toBe(true);
    },
  );

  test('fails for a tied group unless its lengths are equal or its rewards 0', async () => {
    expect([
      await meets([1, 1], [3, 9], 0.33),
      await meets([0.7, 0.7, 0.7], [3, 3, 3], 0.33),
      await meets([0, 0], [3, 9], 0.33),
    ]).toEqual([false, true, true]);
  });
});

// With rewards (1, 1, 0) and lengths (1, 1, L), the constraint holds up to alpha = 1/(2 − 9/(2 + L)).
const sample = {
  rewards: [1, 1, 0, 1, 1, 0, 1, 1, 1, 0],
  lengths: [1, 1, 7, 1, 1, 16, 1, 9, 5, 5],
  groupIds: [0, 0, 0, 4, 4, 4, 2, 2, 3, 3],
};

test('calibration finds the largest alpha, leaving out tied groups', async () => {
  const input = tensors(sample);
  expect(await calibrateGr3(input)).toEqual({
    alpha: expect.closeTo(2 / 3, 4),
    share: 1,
    groups: 3,
  });
  expect(await calibrateGr3(input, { target: 2 / 3 })).toEqual({
    alpha: expect.closeTo(1, 4),
    share: 2 / 3,
    groups: 3,
  });
  expect(await calibrateGr3(input, { maxAlpha: 0.5, target: 1 })).toEqual({
    alpha: 0.5,
    share: 1,
    groups: 3,
  });
});

test('the step reports the share of groups that meet the constraint', async () => {
  const { lengths, ...rest } = sample;
  const { metrics } = await prepared(pipe(reinforce, gr3({ alpha: 0.8 })), {
    ...rest,
    mask: maskOf(lengths),
  });
  await expectClose(metrics['gr3/constraint_met']!, 2 / 3);
});

test('a negative reward is refused with the fix, but a later penalty may make one', async () => {
  const run = (algorithm: any, rewards: number[]) => prepared(algorithm, { rewards });
  await expect(run(pipe(reinforce, gr3()), [1, -1])).rejects.toMatchObject({
    code: 'INVALID_VALUE',
    message: expect.stringMatching(/^gr3: .* one is -1.*Shift the rewards/),
  });
  const penalty = defineStep({
    name: 'penalty',
    shape: ({ rewards }) => ({ rewards: tf.sub(rewards, 1) }),
  });
  await expectClose(
    (await run(pipe(reinforce, penalty, gr3({ alpha: 1 })), [1, 0])).batch.rewards,
    [-0.5, -1],
  );
});

test.each([
  [[1, -1], [1, 1], 'Shift the rewards'],
  [[1, NaN], [1, 1], '"rewards" must be finite and not negative, but is NaN at row 1'],
  [[1, 0], [-1, 1], '"lengths" must be finite and not negative, but is -1 at row 0'],
  [[1, 0], [1, Infinity], '"lengths" must be finite'],
  [[1, 1], [1, 2], 'every group is tied'],
])('calibration refuses rewards %j with lengths %j', (rewards, lengths, message) => {
  const input = oneGroup(rewards, lengths);
  return expectRefusal(() => calibrateGr3(input), 'INVALID_VALUE', message);
});

test('each function checks its shapes', async () => {
  const { rewards, ...rest } = sample;
  await expectChecksShapes(gr3Factors, rest);
  await expectChecksShapes(gr3Constraint, sample);
  await expectChecksShapes(calibrateGr3, sample);
});
