import * as tf from '@tensorflow/tfjs';
import {
  advise,
  describe as describeAlgorithm,
  exactKl,
  lossAndGradient,
  pipe,
  readMetrics,
} from '@polopt/core';
import {
  cases,
  expectChecksShapes,
  expectClose,
  expectRefusal,
  handMade,
  loadVectors,
  reinforce,
  tensors,
} from '@polopt/core/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';

import { sum } from '../testing/enumerate.js';
import { inTrustRegion, trm, trustRegionMask, type TrustRegionTestOptions } from './index.js';

const sampleTests: Record<string, (rules: any[]) => TrustRegionTestOptions> = {
  seq_max_k2: ([max]) => ({ delta: max.upper }),
  seq_mean_k3: ([mean]) => ({ test: 'mean', delta: mean.upper }),
  'seq_max_k2,seq_mean_k3': ([max, mean]) => ({
    test: 'combined',
    delta: max.upper,
    meanDelta: mean.upper,
  }),
};
const modesOf = ({ params }: any) => params.rules.map(({ mode }: any) => mode).join();

test.each(loadVectors('rollout-rejection').filter((vector) => modesOf(vector) in sampleTests))(
  'the tests from samples match verl: $name',
  async (vector) => {
    const { oldLogProbs, rolloutLogProbs, mask } = tensors<string>(vector.inputs);
    const input = { logRatio: tf.sub(oldLogProbs!, rolloutLogProbs!), mask: mask! };
    const keep = inTrustRegion(input, sampleTests[modesOf(vector)]!(vector.params.rules));
    await expectClose(
      tf.mul(tf.expandDims(tf.cast(keep, 'float32'), 1), mask!),
      vector.expected.mask,
      0,
    );
  },
);

const keeps = (arrays: any, options?: TrustRegionTestOptions) =>
  inTrustRegion(
    tensors({ mask: arrays.logRatio.map((row: number[]) => row.map(() => 1)), ...arrays }) as any,
    options,
  );

test('the paper’s limits, on exact KL', async () => {
  const kl = [
    [0.0009, 0.001],
    [0.0011, 0.001],
    [0.0019, 0.002],
    [0.049, 0],
    [0.051, 0],
  ];
  const arrays = { kl, logRatio: kl.map(() => [9, 9]) };
  await expectClose(keeps(arrays), [1, 1, 1, 1, 0], 0);
  await expectClose(keeps(arrays, { test: 'mean' }), [1, 0, 0, 0, 0], 0);
  await expectClose(keeps(arrays, { test: 'combined' }), [1, 1, 1, 0, 0], 0);
  const spikes = [0.099, 0.101].map((spike) => [spike, ...Array(99).fill(0)]);
  await expectClose(keeps({ kl: spikes, logRatio: spikes }, { test: 'combined' }), [1, 0], 0);
});

test.each(['max', 'mean'] as const)(
  'the %s test rejects a policy that rules out a token',
  async (name) => {
    const kl = exactKl(
      tensors({ logits: [[[0, 0]], [[0, 0]]], otherLogits: [[[0, -Infinity]], [[7, 7]]] }),
    );
    const input = { ...tensors({ logRatio: [[0], [0]], mask: [[1], [1]] }), kl };
    await expectClose(inTrustRegion(input, { test: name }), [0, 1], 0);
  },
);

test('SER and LN-TRM accept up to their statistic, over each row’s own live tokens', async () => {
  const ratios = [1.3, 0.9, 1.05, 3];
  const arrays = {
    logRatio: [[...ratios.slice(0, 2), NaN, ...ratios.slice(2), NaN].map(Math.log)],
    mask: [[1, 1, 0, 1, 1, 0]],
  };
  const expectEdge = async (options: TrustRegionTestOptions, weights: number[]) => {
    const statistic = sum(ratios.map((r, t) => weights[t]! * Math.abs(r - 1))) / sum(weights);
    await expectClose(keeps(arrays, { ...options, delta: statistic + 1e-4 }), [1], 0);
    await expectClose(keeps(arrays, { ...options, delta: statistic - 1e-4 }), [0], 0);
  };
  await expectEdge({ test: 'ser' }, [1, 1, 1, 1]);
  await expectEdge(
    { test: 'lengthNeutral' },
    [3, 2, 1, 0].map((k) => Math.sqrt(k * 0.025)),
  );
  await expectEdge({ test: 'lengthNeutral', maxKl: 0.8, maxTv: 0.5 }, [1, Math.sqrt(0.8), 0.5, 0]);
  await expectClose(keeps({ logRatio: [[0.048], [0.05]] }, { test: 'ser' }), [1, 0], 0);
  await expectClose(keeps({ logRatio: [[-1e9, 0]] }, { test: 'ser' }), [0], 0);
  await expectClose(keeps({ logRatio: [[100]] }, { test: 'lengthNeutral', delta: 0 }), [1], 0);
});

const tests = fc.constantFrom('max', 'mean', 'combined', 'lengthNeutral', 'ser');

test('acceptance rises with delta; an unmoved policy and an empty row always pass', () =>
  fc.assert(
    fc.asyncProperty(
      cases,
      tests,
      fc.integer({ min: 0, max: 30 }),
      async ({ mask, tokens, outputs }, name, percent) => {
        const logRatio = await tf.sub(outputs.logProbs!, tokens.oldLogProbs!).array();
        const at = async (delta: number, arrays: object = {}) => [
          ...(await keeps({ mask, logRatio, ...arrays }, { test: name, delta }).data()),
        ];
        const [tight, loose] = [await at(percent / 100), await at(percent / 50)];
        tight.forEach((kept, row) => expect(loose[row]).toBeGreaterThanOrEqual(kept));
        const zeros = mask.map((row) => row.map(() => 0));
        expect([
          ...(await at(0, { logRatio: zeros })),
          ...(await at(0, { mask: zeros })),
        ]).not.toContain(0);
      },
    ),
  ));

const batch = {
  ...handMade(
    [
      [1, 1],
      [1, 1],
      [0, 0],
      [1, 0],
    ],
    [
      [2, 2],
      [-1, -1],
      [0, 0],
      [1, 0],
    ],
  ),
};
const logProbs = tf.tensor([
  [0.1, -0.2],
  [0.1, 0.4],
  [0, 0],
  [0.3, 0],
]);
const slope = (advantage: number, logRatio: number) => (-advantage * Math.exp(logRatio)) / 4;

test('the gradient is −M·A·ρ/N, with rejected and empty rows in N and no clip', async () => {
  const result = lossAndGradient(trm(), batch, { logProbs });
  const expected = [
    [slope(2, 0.1), slope(2, -0.2)],
    [0, 0],
    [0, 0],
    [slope(1, 0.3), 0],
  ];
  await expectClose(result.gradients.logProbs, expected);
  await expectClose(result.value, sum(expected.flat()));
  await expectClose((await readMetrics(result.metrics))['trust_region/rejected']!, 1 / 3);
  const unmasked = lossAndGradient(trm({ delta: Infinity }), batch, { logProbs });
  await expectClose(
    unmasked.gradients.logProbs,
    expected.with(1, [slope(-1, 0.1), slope(-1, 0.4)]),
  );
});

test('both the ratio and the mask face the sampler where there is one', async () => {
  const withSampler = { ...batch, samplerLogProbs: logProbs };
  const { gradients } = lossAndGradient(trm(), withSampler, { logProbs });
  await expectClose(gradients.logProbs, tf.div(batch.advantages, -4));
});

test('with exact KL the model’s output decides', async () => {
  const oldKl = tf.tensor([
    [0, 0.06],
    [0, 0],
    [0, 0],
    [0, 9],
  ]);
  const { gradients } = lossAndGradient(trm({ kl: 'exact' }), batch, { logProbs, oldKl });
  await expectClose(gradients.logProbs, [
    [0, 0],
    [slope(-1, 0.1), slope(-1, 0.4)],
    [0, 0],
    [slope(1, 0.3), 0],
  ]);
  await expectClose(gradients.oldKl, Array(8).fill(0), 0);
});

test('an infinite exact KL rejects its row and is no fault', async () => {
  const { metrics } = lossAndGradient(trm({ kl: 'exact' }), batch, {
    logProbs,
    oldKl: tf.fill([4, 2], Infinity),
  });
  expect(await readMetrics(metrics)).toMatchObject({
    non_finite_tokens: 0,
    'trust_region/rejected': 1,
  });
});

test('the recipe', () => {
  expect(describeAlgorithm(trm({ scale: 'none' }))).toMatchObject({
    name: 'trm',
    needs: [],
    outputs: [],
    steps: [
      { name: 'groupRelative', options: { scale: 'none' } },
      { name: 'tokenRatio' },
      { name: 'trustRegionMask', options: { test: 'max', delta: 0.05, kl: 'samples' } },
      { name: 'unclippedSurrogate' },
      { name: 'sequenceSum' },
    ],
  });
});

test('warns when the policy cannot differ from the sampler', () => {
  const warnings = (kl: any, setup: object) =>
    advise(pipe(reinforce, trustRegionMask({ kl })), setup).length;
  expect(warnings('samples', { updatesPerBatch: 1, sameEngine: true })).toBe(1);
  expect(warnings('samples', { updatesPerBatch: 1, sameEngine: false })).toBe(0);
  expect(warnings('exact', { updatesPerBatch: 1, sameEngine: false })).toBe(1);
  expect(warnings('exact', { updatesPerBatch: 2, sameEngine: true })).toBe(0);
});

test.each([
  [{ test: 'lengthNeutral' }, '"delta" is undefined. The paper has no default'],
  [{ meanDelta: 0.1 }, 'only with "test": "combined"'],
  [{ test: 'ser', maxKl: 0.1 }, 'only with "test": "lengthNeutral"'],
  [{ test: 'ser', kl: 'exact' }, 'sampled ratios alone'],
  [{ test: 'lengthNeutral', delta: 1, kl: 'exact' }, 'sampled ratios alone'],
  [{ detla: 1 }, 'Did you mean "delta"?'],
])('refuses %j', async (options: any, message) => {
  await expectRefusal(() => trustRegionMask(options), 'INVALID_OPTION', message);
  await expectRefusal(() => trm(options), 'INVALID_OPTION', message);
});

test('checks its shapes', () =>
  expectChecksShapes(inTrustRegion, { logRatio: [[0]], mask: [[1]], kl: [[0]] }));
