import * as tf from '@tensorflow/tfjs';
import {
  defineRecipe,
  describe as describeAlgorithm,
  lossAndGradient,
  pipe,
  readMetrics,
  sequenceMean,
  sequenceSum,
  tokenMean,
  tokenSum,
} from '@polopt/core';
import {
  cases,
  expectChecksShapes,
  expectClose,
  expectLoss,
  expectRefusal,
  handMade,
  loadVectors,
  outcome,
  reinforce,
  tensors,
} from '@polopt/core/testing';
import { clippedSurrogate } from '@polopt/ppo';
import fc from 'fast-check';
import { expect, test } from 'vitest';

import { fipo, type FipoOptions, fipoWeights, futureKl } from './index.js';

test.each(loadVectors('loss-fipo'))('matches the authors’ code: $name', async (vector) => {
  const {
    clipLow,
    clipHigh,
    dualClip,
    halfLife,
    safetyThreshold,
    influenceClip: c,
    aggregation,
  } = vector.params;
  const weightRange =
    c === 0
      ? ([0, 10] as const)
      : ([vector.params.influenceClipHighOnly ? 1 : 1 - c, 1 + c] as const);
  const options = { halfLife, safetyThreshold, weightRange };
  const given: any = tensors(vector.inputs);
  const input = { ...given, logRatio: tf.sub(given.logProbs, given.oldLogProbs) };
  await expectClose(futureKl(input, { halfLife, dualClip }), vector.expected.futureKl);
  await expectClose(fipoWeights(input, { ...options, dualClip }), vector.expected.influenceWeights);

  // Their older verl counts dropped rows in a mean over rows, and divides its last mode by the width alone.
  const reductions: Record<string, any> = {
    'token-mean': tokenMean(),
    'seq-mean-token-sum': sequenceSum({ countEmptyRows: true }),
    'seq-mean-token-mean': sequenceMean({ countEmptyRows: true }),
    'seq-mean-token-sum-norm': tokenSum(),
  };
  const steps = [
    clippedSurrogate({ clipLow, clipHigh, dualClip }),
    fipo(options),
    reductions[aggregation],
  ];
  const kept = vector.expected.keptSequences;
  const metrics = {
    ...vector.expected.metrics,
    dropped: 1 - kept.filter(Boolean).length / kept.length,
  };
  await expectLoss(
    defineRecipe('fipo', steps),
    { ...vector, expected: { ...vector.expected, metrics } },
    {
      clipFraction: 'clip_ratio/region_mean',
      clipFractionLower: 'clip_ratio/dual_mean',
      approxKl: 'approx_kl',
      influenceMean: 'fipo/weight_mean',
      influenceMin: 'fipo/weight/min',
      influenceMax: 'fipo/weight/max',
      influenceClipFractionUpper: 'fipo/at_high',
      influenceClipFractionLower: 'fipo/at_low',
      dropped: 'fipo/dropped',
    },
    aggregation === 'seq-mean-token-sum-norm' ? 1 / given.mask.shape[1] : 1,
  );
});

const clipped = pipe(reinforce, clippedSurrogate({ clipHigh: 0.28, dualClip: 10 }));
const ofRow = (logRatio: number[], options: object) =>
  futureKl(tensors({ logRatio: [logRatio], mask: [logRatio.map(() => 1)] }), options);

test('the worked example', async () => {
  await expectClose(ofRow([0.1, -0.2, 0.3], { halfLife: 1 }), [[0.075, -0.05, 0.3]]);
  const batch = handMade([[1, 1, 1]], [[1, 1, 1]]);
  const result = lossAndGradient(
    pipe(clipped, fipo({ halfLife: 1 })),
    batch,
    tensors({ logProbs: [[0.1, -0.2, 0.3]] }),
  );
  await expectClose(result.value, -1.181992);
  await expectClose(result.gradients.logProbs, [[-1.191246 / 3, -0.818731 / 3, 0]]);
});

test('an impulse halves over the half-life, and a constant sums as a geometric series', async () => {
  const impulse = await ofRow([...Array(32).fill(0), 0.5, 0], {}).data();
  await expectClose([impulse[0]!, impulse[33]!], [0.25, 0]);
  const g = 0.9785720621;
  const series = Array.from({ length: 500 }, (_, t) => (0.01 * (1 - g ** (500 - t))) / (1 - g));
  await expectClose(ofRow(Array(500).fill(0.01), {}), [series]);
});

test('with no decay it is the sequence’s log-ratio, and with no memory the token’s own if kept', async () => {
  await expectClose(ofRow([0.5, -1, 3], { halfLife: Infinity, dualClip: Infinity }), [[2.5, 2, 3]]);
  await expectClose(ofRow([0.5, -1, 3], { halfLife: 1e-3 }), [[0.5, -1, 0]]);
});

test('it equals the explicit sum, in which a hole counts as distance', () =>
  fc.assert(
    fc.asyncProperty(
      cases,
      fc.integer({ min: 1, max: 40 }),
      async ({ mask, outputs }, halfLife) => {
        const logRatio = outputs.values!;
        const term = (row: number, t: number, k: number) =>
          k >= t && mask[row]![k] && logRatio[row]![k]! <= Math.log(2)
            ? 2 ** ((t - k) / halfLife) * logRatio[row]![k]!
            : 0;
        const explicit = mask.map((line, row) =>
          line.map((_, t) => line.reduce((sum, _, k) => sum + term(row, t, k), 0)),
        );
        await expectClose(
          futureKl(tensors({ logRatio, mask }), { halfLife, dualClip: 2 }),
          explicit,
        );
      },
    ),
  ));

test('the weights stay in their range, so advantages keep their sign and never shrink', () =>
  fc.assert(
    fc.asyncProperty(cases, async ({ mask, tokens, outputs }) => {
      const logRatio = tf.sub(outputs.logProbs!, tokens.oldLogProbs!);
      const weights = await fipoWeights({
        ...tensors({ mask }),
        logRatio,
        advantages: tf.neg(logRatio),
      }).data();
      expect(Math.min(...weights)).toBeGreaterThanOrEqual(1);
      expect(Math.max(...weights)).toBeLessThanOrEqual(Math.fround(1.2));
    }),
  ));

test('before the policy has moved, it is exactly its base', () =>
  fc.assert(
    fc.asyncProperty(cases, async (given) => {
      const unmoved = { ...given, outputs: { logProbs: given.tokens.oldLogProbs! } };
      await expectClose(
        await outcome(pipe(clipped, fipo()), unmoved),
        await outcome(clipped, unmoved),
        0,
      );
    }),
  ));

test('a response with two runaways leaves the loss and its count, unless that is turned off', async () => {
  const batch = handMade(
    [
      [1, 1],
      [1, 1],
      [0, 0],
    ],
    [
      [-1, -1],
      [-1, -1],
      [0, 0],
    ],
  );
  const run = async (
    options: FipoOptions,
    logProbs = [
      [3, 3],
      [3, 0],
      [3, 3],
    ],
  ) => {
    const { terms, metrics } = lossAndGradient(
      pipe(clipped, fipo(options)),
      batch,
      tensors({ logProbs }),
    );
    return readMetrics({ ...terms, ...metrics });
  };
  expect(await run({})).toMatchObject({ policy: 5.5, 'fipo/dropped': 0.5 });
  expect(await run({ dropRunaways: false })).toMatchObject({ policy: 7.75 });
  expect(await run({}, Array(3).fill([3, 3]))).not.toHaveProperty('policy');
});

test('takes the dual clip of the surrogate, whichever comes first, unless it has its own', () => {
  const dualClipOf = (algorithm: any) =>
    describeAlgorithm(algorithm).steps.find(({ name }) => name === 'fipo')!.options.dualClip;
  const clip = clippedSurrogate({ dualClip: 3 });
  const recipes = [
    pipe(reinforce, clip, fipo()),
    pipe(reinforce, fipo(), clip),
    pipe(reinforce, fipo()),
    pipe(reinforce, clip, fipo({ dualClip: 4 })),
  ];
  expect(recipes.map(dualClipOf)).toEqual([3, 3, 10, 4]);
});

test('refuses a reversed range and wrong shapes', async () => {
  await expectRefusal(() => fipo({ weightRange: [1.2, 1] }), 'INVALID_OPTION', '[low, high]');
  await expectChecksShapes(futureKl, { logRatio: [[0]], mask: [[1]] });
  await expectChecksShapes(fipoWeights, { logRatio: [[0]], mask: [[1]], advantages: [[1]] });
});
