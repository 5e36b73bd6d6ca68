import * as tf from '@tensorflow/tfjs';
import { pipe } from '@polopt/core';
import {
  type Case,
  expectChecksShapes,
  expectClose,
  makeCase,
  prepared,
  reinforce,
  tensors,
} from '@polopt/core/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';

import { erpo, erpoAdvantages, type ErpoOptions, topEntropyTokens } from './index.js';

const arraysOf = ({ rows, mask, tokens }: Case) => ({
  mask,
  groupIds: rows.groupIds,
  advantages: mask.map((line, row) => line.map(() => rows.rewards[row]! - 0.5)),
  entropies: tokens.entropies!,
  logProbs: tokens.oldLogProbs!,
  refLogProbs: tokens.refLogProbs!,
});
type Arrays = ReturnType<typeof arraysOf>;

const mean = (values: number[]) => values.reduce((a, b) => a + b, 0) / values.length;
const std = (values: number[]) => Math.sqrt(mean(values.map((x) => (x - mean(values)) ** 2)));

/** The formulas token by token, in float64. ERPO has no published code to compare with. */
function byLoops(arrays: Arrays, options: ErpoOptions) {
  const {
    eta = 0.2,
    gamma = 5,
    beta = 0.1,
    buckets = 10,
    progressStd = 1,
    standardize = true,
    epsilon = 1e-8,
  } = options;
  const tokens = arrays.mask.flatMap((line, row) => {
    const live = line.flatMap((isLive, t) => (isLive ? [t] : []));
    return live.map((t, rank) => ({
      row,
      t,
      group: arrays.groupIds[row],
      bucket: Math.min(Math.floor((buckets * rank) / live.length), buckets - 1),
      A: arrays.advantages[row]![t]!,
      H: arrays.entropies[row]![t]!,
      s: beta * (arrays.logProbs[row]![t]! - arrays.refLogProbs[row]![t]!),
      psi: 0,
      X: 0,
    }));
  });
  type Token = (typeof tokens)[number];
  const peers = (token: Token, field: 'H' | 's' | 'psi' | 'X', also = (other: Token) => !!other) =>
    tokens
      .filter((other) => other.group === token.group && also(other))
      .map((other) => other[field]);
  const over = (x: number, pool: number[]) => (std(pool) > 1e-12 ? x / (std(pool) + epsilon) : 0);
  const zScore = (x: number, pool: number[]) => over(x - mean(pool), pool);
  for (const token of tokens) {
    const W = 1 / (1 + Math.exp(-gamma * zScore(token.H, peers(token, 'H'))));
    token.psi =
      W *
      Math.sign(token.A) *
      zScore(
        token.s,
        peers(token, 's', ({ bucket }) => bucket === token.bucket),
      );
  }
  for (const token of tokens) {
    const scaled = progressStd
      ? progressStd *
        over(
          token.psi,
          peers(token, 'psi', ({ A }) => A !== 0),
        )
      : token.psi;
    token.X = token.A + eta * scaled;
  }
  const result = arrays.mask.map((line) => line.map(() => 0));
  for (const token of tokens)
    result[token.row]![token.t] = standardize ? zScore(token.X, peers(token, 'X')) : token.X;
  return result;
}

const ours = (arrays: Arrays, options?: ErpoOptions) => erpoAdvantages(tensors(arrays), options);
const wideCases = fc.nat().map((seed) => arraysOf(makeCase(seed, 8, 12)));
const mapGrid = (grid: number[][], f: (x: number) => number) => grid.map((line) => line.map(f));

test.each<ErpoOptions>([
  {},
  { buckets: 3, eta: 0.7, gamma: 1, progressStd: 2, epsilon: 0.01, beta: 0.5 },
  { progressStd: false, buckets: 2 },
  { standardize: false, buckets: 1 },
])('equals the formulas worked token by token: %j', (options) =>
  fc.assert(
    fc.asyncProperty(wideCases, (arrays) =>
      expectClose(ours(arrays, options), byLoops(arrays, options), 1e-4),
    ),
  ),
);

test('the scale of entropies, a shift of the signal and beta make no difference', () =>
  fc.assert(
    fc.asyncProperty(wideCases, async (arrays) => {
      const changed = {
        ...arrays,
        entropies: mapGrid(arrays.entropies, (x) => 3 * x + 1),
        refLogProbs: mapGrid(arrays.refLogProbs, (x) => x - 0.5),
      };
      await expectClose(ours(changed, { beta: 2, buckets: 2 }), ours(arrays, { buckets: 2 }), 1e-4);
    }),
  ));

const pair = {
  mask: [
    [1, 1],
    [1, 1],
  ],
  groupIds: [0, 0],
  advantages: [
    [1, 1],
    [1, 1],
  ],
  entropies: [
    [0, 1],
    [1, 2],
  ],
  logProbs: [
    [-1, -1],
    [-2, -2],
  ],
  refLogProbs: [
    [0, 0],
    [0, 0],
  ],
};
const bare = { eta: 1, progressStd: false, standardize: false } as const;

test('z is ±1 in a bucket of two, and the gate rises with entropy through ½ at the mean', async () => {
  const gate = (z: number) => 1 / (1 + Math.exp(-5 * z));
  await expectClose(tf.sub(ours(pair, bare), 1), [
    [gate(-Math.SQRT2), 0.5],
    [-0.5, -gate(Math.SQRT2)],
  ]);
  await expectClose(tf.sub(ours({ ...pair, entropies: pair.mask }, bare), 1), [
    [0.5, 0.5],
    [-0.5, -0.5],
  ]);
});

test('there is no progress term at the reference, and nothing at all for a tied group', async () => {
  await expectClose(ours({ ...pair, refLogProbs: pair.logProbs }, bare), pair.advantages, 0);
  await expectClose(ours({ ...pair, advantages: pair.refLogProbs }), pair.refLogProbs, 0);
});

test('a group’s tokens end with mean 0 and spread 1', () =>
  fc.assert(
    fc.asyncProperty(wideCases, async (arrays) => {
      const all = await ours({ ...arrays, groupIds: arrays.groupIds.map(() => 0) }).data();
      const live = [...all].filter((_, i) => arrays.mask.flat()[i]);
      await expectClose([mean(live), std(live)], [0, 1]);
    }),
  ));

test('with eta at 0 it still recentres by tokens, so unequal lengths change the advantages', async () => {
  const arrays = {
    ...pair,
    advantages: [
      [1, 1],
      [-1, -1],
    ],
    mask: [
      [1, 1],
      [1, 0],
    ],
  };
  await expectClose(ours(arrays, { eta: 0 }), [
    [Math.SQRT1_2, Math.SQRT1_2],
    [-Math.SQRT2, 0],
  ]);
});

test('the step refines a recipe’s advantages, from the policy before any update', async () => {
  const { advantages, logProbs, ...rest } = pair;
  const { batch } = await prepared(pipe(reinforce, erpo(bare)), {
    ...rest,
    rewards: [1, 1],
    oldLogProbs: logProbs,
  });
  await expectClose(batch.advantages, ours(pair, bare));
});

test('padding stays out of the entropy quantile', async () => {
  const input = tensors({
    entropies: [
      [1, 2, 3, 4],
      [0, 0, NaN, 9],
    ],
    mask: [
      [1, 1, 1, 1],
      [0, 0, 0, 0],
    ],
  });
  await expectClose(
    topEntropyTokens(input, { share: 0.5 }),
    [
      [0, 0, 1, 1],
      [0, 0, 0, 0],
    ],
    0,
  );
  await expectClose(
    topEntropyTokens(input, { share: 0 }),
    [
      [0, 0, 0, 1],
      [0, 0, 0, 0],
    ],
    0,
  );
  await expectClose(topEntropyTokens(input, { share: 1 }), input.mask, 0);
});

test.each([
  [0.7, 8],
  [0.2, 3],
  [0.29, 3],
])('a share of %d of eleven tokens keeps %d', async (share, kept) => {
  const input = { entropies: tf.reshape(tf.range(0, 11), [1, 11]), mask: tf.ones([1, 11]) };
  expect([...(await topEntropyTokens(input, { share }).data())].filter(Boolean)).toHaveLength(kept);
});

test('each function checks its shapes', async () => {
  await expectChecksShapes(erpoAdvantages, pair);
  await expectChecksShapes(topEntropyTokens, { entropies: [[0]], mask: [[1]] });
});
