import * as tf from '@tensorflow/tfjs';
import {
  describe as describeAlgorithm,
  lossAndGradient,
  pipe,
  readMetrics,
  sequenceMean,
  sequenceSum,
  tokenMean,
} from '@polopt/core';
import {
  expectClose,
  expectRefusal,
  givenWeights,
  loadVectors,
  tensors,
  testLaws,
} from '@polopt/core/testing';
import { klPenalty } from '@polopt/ppo';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

import { grpo } from './index.js';

/** The cases that use only GRPO's own steps. The others need other ratios, surrogates or gates. */
const cases = loadVectors('loss-trl-grpo').filter(
  ({ params }) =>
    ['grpo', 'bnpo', 'dr_grpo', 'dapo'].includes(params.lossType) &&
    params.ratioLevel === 'token' &&
    !params.topEntropyQuantile &&
    !params.offPolicyThreshold,
);

test.each(cases)('matches TRL: $name', async ({ params, inputs, expected }) => {
  const { beta, clipLow, clipHigh, delta: dualClip, lossType } = params;
  const reductions: Record<string, any> = {
    grpo: sequenceMean({ countEmptyRows: true }),
    dr_grpo: sequenceSum({ countEmptyRows: true, divisor: params.maxLength }),
  };
  const base = pipe(
    grpo({ beta, clipLow, clipHigh, dualClip }),
    givenWeights,
    (reductions[lossType] as ReturnType<typeof tokenMean> | undefined) ?? tokenMean(),
  );
  const algorithm = params.klTimesRatio
    ? pipe(base, klPenalty({ coefficient: beta, timesRatio: true }))
    : base;
  const given: any = tensors(inputs);
  const advantages = tf.mul(tf.expandDims(given.advantages, 1), given.mask);
  const result = lossAndGradient(algorithm, { ...given, advantages }, { logProbs: given.logProbs });

  // TRL folds the rest of the mini-batch into each piece's loss; we divide once, at the end.
  const tokens = inputs.mask.flat().filter(Boolean).length;
  const scale = tokens / (params.globalTokens ?? tokens) / (params.accumulationSteps ?? 1);
  await expectClose(tf.mul(result.value, scale), expected.loss);
  await expectClose(tf.mul(result.gradients.logProbs, scale), expected.grad);
  const metrics = await readMetrics(result.metrics);
  const ours: Record<string, string> = {
    kl: 'kl',
    clipFractionLow: 'clip_ratio/low_mean',
    clipFractionHigh: 'clip_ratio/high_mean',
    clipFraction: 'clip_ratio/region_mean',
  };
  for (const [name, value] of Object.entries<number>(expected.metrics)) {
    await expectClose(metrics[ours[name]!] ?? NaN, value);
  }
});

test('has the paper’s numbers, and needs a reference only for its penalty', () => {
  expect(describeAlgorithm(grpo())).toMatchObject({
    needs: ['refLogProbs'],
    steps: [
      { name: 'groupRelative', options: { scale: 'group', epsilon: 1e-6, std: 'sample' } },
      { name: 'tokenRatio' },
      { name: 'clippedSurrogate', options: { clipLow: 0.2, clipHigh: 0.2 } },
      { name: 'klPenalty', options: { coefficient: 0.04, estimator: 'k3' } },
      { name: 'sequenceMean' },
    ],
  });
  expect(grpo({ beta: 0 }).needs).toEqual([]);
});

test('a misspelt option is an error', () =>
  expectRefusal(
    () => grpo({ cliphigh: 0.28 } as any),
    'INVALID_OPTION',
    'Did you mean "clipHigh"?',
  ));

describe('laws', () => {
  testLaws(
    fc
      .record({
        beta: fc.constantFrom(0, 0.04, 1),
        scale: fc.constantFrom('group', 'batch', 'none'),
        dualClip: fc.constantFrom(undefined, 1.3),
      })
      .map((options) => grpo(options)),
  );
});
