import * as tf from '@tensorflow/tfjs';
import { advise, lossAndGradient, pipe, readMetrics } from '@polopt/core';
import {
  expectChecksShapes,
  expectClose,
  expectRefusal,
  finiteDifferences,
  handMade,
  tensors,
} from '@polopt/core/testing';
import { grpo } from '@polopt/grpo';
import fc from 'fast-check';
import { expect, test } from 'vitest';

import { fiberpo, fiberpoLogRatio } from './index.js';

const limits = { positiveBudget: 0.12, negativeBudget: 0.08, tokenRadius: 0.04 };
const algorithm = pipe(grpo({ beta: 0 }), fiberpo(limits));

/** Rows of unequal length, with NaN as padding. */
function padded(rows: number[][]) {
  const grid = (cell: (x?: number) => number) =>
    rows.map((row) => Array.from({ length: 6 }, (_, t) => cell(row[t])));
  return { logRatio: grid((x) => x ?? NaN), mask: grid((x) => Number(x !== undefined)) };
}

async function logWeights(rows: number[][], options = limits) {
  const result = (await fiberpoLogRatio(tensors(padded(rows)), options).array()) as number[][];
  return rows.map((row, i) => result[i]!.slice(0, row.length));
}

/** One response, zone by zone, in float64. */
function literal(x: number[]) {
  const [L, e] = [x.length, limits.tokenRadius];
  const P = x.reduce((sum, v) => sum + Math.max(v, 0), 0) / L;
  const N = x.reduce((sum, v) => sum + Math.max(-v, 0), 0) / L;
  const g = (u: number, C: number) => (u <= C ? u : u < (1 + 1 / L) * C ? (L + 1) * C - L * u : 0);
  const clip = (v: number) => Math.min(Math.max(v, -e), e);
  const base = g(P, limits.positiveBudget) - g(N, limits.negativeBudget);
  return x.map(
    (v) => base + (v >= 0 ? clip(v - P) + Math.min(N, e) : clip(v + N) - Math.min(P, e)),
  );
}

const holds = (reach: number, check: (rows: number[][]) => Promise<void>) => {
  const value = fc.integer({ min: -1000, max: 1000 }).map((x) => (x * reach) / 1000);
  const row = fc.array(value, { minLength: 1, maxLength: 6 });
  const rows = fc.array(row, { minLength: 20, maxLength: 20 });
  return fc.assert(fc.asyncProperty(rows, check), { numRuns: 5 });
};

const passing = [0.3, -0.02, 0.01, -0.09];
const rolledBack = [0.5, 0.02, -0.01, 0.03];

test('gives the worked numbers, within budget and in the rollback zone', async () => {
  await expectClose(await logWeights([passing, rolledBack]), [
    [0.1175, 0.0175, 0.0375, -0.03],
    [0.09, 0.01, 0, 0.01],
  ]);
});

test('equals the formula written zone by zone', () =>
  holds(0.4, async (rows) => expectClose(await logWeights(rows), rows.map(literal))));

test('is the plain ratio while every token is within the smallest limit', () =>
  holds(0.04, async (rows) => expectClose(await logWeights(rows), rows, 1e-6)));

test.each([0.3, 50])('stays within a budget and two radii, for log-ratios up to %d', (reach) =>
  holds(reach, async (rows) => {
    const all = (await logWeights(rows)).flat();
    expect(Math.min(...all)).toBeGreaterThanOrEqual(-0.16 - 1e-6);
    expect(Math.max(...all)).toBeLessThanOrEqual(0.2 + 1e-6);
  }),
);

test('negating the log-ratios and swapping the budgets negates it', () =>
  holds(0.4, async (rows) => {
    const negated = (grid: number[][]) => grid.map((row) => row.map((x) => -x));
    const swapped = { ...limits, positiveBudget: 0.08, negativeBudget: 0.12 };
    await expectClose(await logWeights(negated(rows), swapped), negated(await logWeights(rows)));
  }));

test('on policy, where every log-ratio is exactly 0, the Jacobian is the identity', async () => {
  const input = (logRatio: tf.Tensor) => ({ logRatio, mask: tf.ones([3, 3]) });
  const jacobian = tf.grad((x) => fiberpoLogRatio(input(x), limits))(tf.zeros([3, 3]), tf.eye(3));
  await expectClose(jacobian, tf.eye(3));
});

test('the loss is −w·A with no minimum, and its gradient flows through both drifts', async () => {
  const rows = [passing, rolledBack, [-0.3, -0.07, 0.02, -0.01], [0.9, 0.31, 0.33, -0.02]];
  const advantages = [1, -2, 0.5, 3];
  const batch = handMade(
    rows.map((row) => row.map(() => 1)),
    advantages.map((a) => [a, a / 2, -a, a]),
  );
  const weights = await batch.advantages.data();
  const expected = (x: number[]) =>
    rows
      .flatMap((_, i) => literal(x.slice(4 * i, 4 * i + 4)))
      .reduce((sum, logWeight, i) => sum - (Math.exp(logWeight) * weights[i]!) / 16, 0);
  const result = lossAndGradient(algorithm, batch, { logProbs: tf.tensor(rows) });
  await expectClose(result.value, expected(rows.flat()));
  await expectClose(result.gradients.logProbs, finiteDifferences(expected, rows.flat()));
  expect((await readMetrics(result.metrics))['fiberpo/over_budget']).toBe(0.75);
});

test('warns when every update is on policy, and refuses bad input', async () => {
  expect(advise(algorithm, { updatesPerBatch: 1 })).toEqual([expect.stringContaining('fiberpo')]);
  expect(advise(algorithm, { updatesPerBatch: 2 })).toEqual([]);
  await expectRefusal(() => fiberpo({ tokenRadius: 0 }), 'INVALID_OPTION', '"tokenRadius" is 0');
  await expectChecksShapes(fiberpoLogRatio, padded([passing]));
});
