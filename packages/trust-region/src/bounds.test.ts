import { expectChecksShapes, expectClose, expectRefusal, tensors } from '@polopt/core/testing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

import {
  enumerate,
  klOf,
  policyPair,
  product,
  sum,
  type TinyPolicy,
} from '../testing/enumerate.js';
import { improvementMargin, trustRegionBounds } from './index.js';

const close = (values: Record<string, number>, digits: number) =>
  Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, expect.closeTo(value, digits)]),
  );

test('the paper’s table comes out', () => {
  const known = { horizon: 4096, maxKl: 1e-4, sequenceKl: 0.01 };
  expect(trustRegionBounds(known)).toEqual(
    close(
      {
        classicalKl: 1677.312,
        classicalTv: 1677.312,
        coupling: 113.8382,
        pinskerMarginalKl: 34.9461,
        pinskerMarginalTv: 34.9461,
        mixedKl: 8.192,
        mixedTv: 8.192,
        adaptiveKl: 34.9461,
        adaptiveTv: 113.8382,
        adaptiveHybrid: 34.9461,
        unified: 8.192,
      },
      4,
    ),
  );
  expect(trustRegionBounds({ ...known, maxTv: 0.005, sequenceTv: 0.05 })).toEqual(
    close(
      {
        classicalKl: 1677.312,
        classicalTv: 838.656,
        coupling: 79.91,
        pinskerMarginalKl: 34.9461,
        pinskerMarginalTv: 24.7106,
        mixedKl: 8.192,
        mixedTv: 4.096,
        adaptiveKl: 24.7106,
        adaptiveTv: 79.91,
        adaptiveHybrid: 24.7106,
        unified: 4.096,
      },
      4,
    ),
  );
});

const uniform: TinyPolicy = () => [0.5, 0.5];
const worked = enumerate(uniform, (prefix) => (prefix[0] === 1 ? [0.4, 0.6] : [0.6, 0.4]), 2);

test('the worked example', () => {
  expect(worked.judge([1, 0, 0, 0])).toEqual(close({ gain: 0.11, surrogate: 0.1, error: 0.01 }, 9));
  expect(worked.divergences).toMatchObject(
    close({ maxKl: 0.020411, maxTv: 0.1, sequenceKl: 0.040822, sequenceTv: 0.11 }, 6),
  );
  expect(trustRegionBounds(worked.divergences).unified).toBeCloseTo(0.04, 9);
});

test('each position’s mean variation meets the drift that can follow it', () => {
  const bounds = trustRegionBounds({
    horizon: 3,
    maxKl: 0.08,
    maxTv: 0.15,
    meanTv: [0.1, 0.01, 0.15],
  });
  expect(bounds).toMatchObject(
    close(
      {
        adaptiveKl: 4 * (0.1 * Math.sqrt(0.08) + 0.01 * 0.2),
        adaptiveTv: 4 * (0.1 * 0.3 + 0.01 * 0.15),
        adaptiveHybrid: 4 * (0.1 * Math.sqrt(0.08) + 0.01 * 0.15),
        mixedKl: 12 * 0.2 * Math.sqrt(0.12),
      },
      9,
    ),
  );
});

test('one token has no error, an infinite KL gives finite capped bounds, and rounding below 0 is 0', () => {
  expect(trustRegionBounds({ horizon: 1, maxKl: Infinity })).toMatchObject({
    classicalKl: 0,
    unified: 0,
  });
  expect(trustRegionBounds({ horizon: 3, maxKl: Infinity })).toMatchObject({
    classicalKl: Infinity,
    mixedKl: 12,
    unified: 8,
  });
  const rounded = trustRegionBounds({ horizon: 3, maxKl: -1e-9, sequenceKl: -1e-9, maxTv: -1e-9 });
  expect(new Set(Object.values(rounded))).toEqual(new Set([0]));
});

test.each([
  [{ horizon: 2, maxKl: -0.1 }, '"maxKl" is -0.1'],
  [{ horizon: 2, maxKl: 1, maxTv: 1.1 }, '"maxTv" is 1.1'],
  [{ horizon: 2, maxKl: 1, meanTv: [0] }, 'one entry for each position'],
])('refuses %j', (input, message) =>
  expectRefusal(() => trustRegionBounds(input), 'INVALID_VALUE', message),
);

const pairs = fc
  .record({
    seed: fc.nat(),
    vocabulary: fc.integer({ min: 2, max: 3 }),
    horizon: fc.integer({ min: 1, max: 5 }),
    step: fc.constantFrom(0.01, 0.1, 0.5, 3),
    share: fc.constantFrom(1, 0.2),
  })
  .map(({ seed, vocabulary, horizon, step, share }) =>
    enumerate(...policyPair(seed, vocabulary, step, share), horizon),
  );
const atMost = (value: number, limit: number, name?: string) =>
  expect(value, name).toBeLessThanOrEqual(limit + 1e-12);

describe('by exact enumeration', () => {
  // These touch no tensor, so they afford many more cases.
  const property = (name: string, check: (pair: typeof worked) => void) =>
    test(name, () =>
      fc.assert(fc.property(pairs, check), { numRuns: 15 * fc.readConfigureGlobal().numRuns! }),
    );

  property(
    'the worst error is under every bound, from exact inputs or from the KL alone',
    (pair) => {
      const { horizon, maxKl } = pair.divergences;
      for (const known of [pair.divergences, { horizon, maxKl }]) {
        for (const [name, bound] of Object.entries(trustRegionBounds(known))) {
          for (const rewards of pair.worstRewards)
            atMost(Math.abs(pair.judge(rewards).error), bound, name);
        }
      }
    },
  );

  property('the unified bound is the hybrid or the mixed one', ({ divergences }) => {
    const bounds = trustRegionBounds(divergences);
    atMost(
      bounds.adaptiveHybrid,
      Math.min(bounds.pinskerMarginalKl, bounds.pinskerMarginalTv, bounds.coupling),
    );
    atMost(bounds.mixedTv, bounds.mixedKl);
    expect(bounds.unified).toBeCloseTo(Math.min(bounds.adaptiveHybrid, bounds.mixedTv), 12);
  });

  property(
    'the sums are under their closed forms, and the adaptive bounds contain the others',
    ({ divergences }) => {
      const { horizon: T, maxKl: d, maxTv: e } = divergences;
      const withMeans = (tv: number) =>
        trustRegionBounds({ ...divergences, meanTv: Array(T).fill(tv) });
      const bounds = withMeans(e);
      atMost(bounds.pinskerMarginalKl, (4 / 3) * T ** 1.5 * d);
      atMost(bounds.pinskerMarginalTv, (8 / 3) * T ** 1.5 * e * Math.sqrt(d / 2));
      atMost(bounds.coupling, 4 * T * e);
      if (T * e <= 1) expect(bounds.coupling).toBeCloseTo(bounds.classicalTv, 12);
      expect(bounds.adaptiveTv).toBeCloseTo(bounds.coupling, 12);
      expect(withMeans(Math.min(1, Math.sqrt(d / 2))).adaptiveKl).toBeCloseTo(
        bounds.pinskerMarginalKl,
        12,
      );
    },
  );

  property('the defaults for what is not given are true limits', ({ divergences, rows }) => {
    const { horizon, maxKl, maxTv, sequenceKl, sequenceTv } = divergences;
    expect(
      klOf(
        rows.map(({ p }) => p),
        rows.map(({ q }) => q),
      ),
    ).toBeCloseTo(sequenceKl, 12);
    atMost(maxTv ** 2, maxKl / 2);
    atMost(sequenceKl, horizon * maxKl);
    atMost(sequenceTv ** 2, sequenceKl / 2);
  });

  property('the error is the paper’s sum, and under twice LN-TRM’s expected statistic', (pair) => {
    const { horizon: T, maxKl: d, maxTv: e } = pair.divergences;
    const weight = (t: number) => Math.min(1, (T - t - 1) * e, Math.sqrt(((T - t - 1) * d) / 2));
    const statistic = pair.expected(({ ratios }) =>
      sum(ratios.map((r, t) => weight(t) * Math.abs(r - 1))),
    );
    for (const rewards of pair.worstRewards) {
      const { error } = pair.judge(rewards);
      const terms = (ratios: number[]) =>
        ratios.map((r, t) => (r - 1) * (product(ratios.slice(t + 1)) - 1));
      expect(pair.expected(({ ratios }, i) => rewards[i]! * sum(terms(ratios)))).toBeCloseTo(
        error,
        10,
      );
      atMost(Math.abs(error), 2 * statistic);
    }
  });

  test('a tiny sequence KL says nothing of the largest one', () => {
    const p: TinyPolicy = (prefix) => (prefix.length === 0 ? [1e-9, 1 - 1e-9] : [0.5, 0.5]);
    const { divergences } = enumerate(
      p,
      (prefix) => (prefix[0] === 0 ? [0.99, 0.01] : p(prefix)),
      2,
    );
    expect(divergences.maxKl).toBeGreaterThan(1);
    expect(divergences.sequenceKl).toBeLessThan(1e-8);
  });
});

describe('the improvement margin', () => {
  const listed = ({ rows }: typeof worked, rewards: number[]) => ({
    rewards,
    probabilities: rows.map(({ p }) => p),
    logProbs: rows.map(({ qs }) => qs.map(Math.log)),
    oldLogProbs: rows.map(({ ps }) => ps.map(Math.log)),
    oldKl: rows.map(({ kls }) => kls),
    mask: rows.map(({ ps }) => ps.map(() => 1)),
  });

  test('is never above the true gain, so a positive one proves an improvement', async () => {
    let proofs = 0;
    await fc.assert(
      fc.asyncProperty(pairs, async (pair) => {
        const rewards = pair.rows.map(({ p, q }) => Number(q > p));
        const { surrogate, margin } = await improvementMargin(tensors(listed(pair, rewards)));
        await expectClose(surrogate, pair.judge(rewards).surrogate);
        expect(margin).toBeLessThanOrEqual(pair.judge(rewards).gain + 1e-5);
        if (margin > 1e-5 && pair.divergences.horizon > 1) proofs++;
      }),
      { examples: [[worked]] },
    );
    expect(proofs).toBeGreaterThan(0);
  });

  test('from samples it weighs rows alike and takes k3 for the KL', async () => {
    const input = {
      rewards: [1, 0],
      logProbs: [
        [0.1, 0.2, NaN],
        [-0.1, 0, NaN],
      ],
      oldLogProbs: [
        [0, 0, 0],
        [0, 0, 0],
      ],
      mask: [
        [1, 1, 0],
        [1, 0, 0],
      ],
    };
    const maxKl = Math.expm1(0.2) - 0.2;
    const surrogate = (Math.expm1(0.1) + Math.expm1(0.2)) / 2;
    expect(await improvementMargin(tensors(input))).toEqual(
      close({ surrogate, bound: 2 * maxKl, margin: surrogate - 2 * maxKl }, 5),
    );
  });

  test('refuses rewards outside [0, 1], NaN and wrong shapes', async () => {
    const good = listed(worked, [1, 0, 0, 0]);
    for (const [changes, message] of [
      [{ rewards: [2, 0, 0, 0] }, 'from 0 to 2'],
      [{ rewards: [1, -1, 0, 0] }, 'from -1 to 1'],
      [{ logProbs: Array(4).fill([NaN, 0]) }, 'is NaN'],
    ] as const) {
      const input = tensors({ ...good, ...changes });
      await expectRefusal(() => improvementMargin(input), 'INVALID_VALUE', message);
    }
    await expectChecksShapes(improvementMargin, good);
  });
});
