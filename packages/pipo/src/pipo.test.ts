import {
  advise,
  type Algorithm,
  defineRecipe,
  defineStep,
  loadState,
  lossAndGradient,
  pipe,
  saveState,
  type State,
} from '@polopt/core';
import { groupVaries } from '@polopt/core/internal';
import {
  expectChecksShapes,
  expectClose,
  expectRefusal,
  loadVectors,
  prepared,
  reinforce,
  tensors,
} from '@polopt/core/testing';
import { clippedSurrogate, ppo } from '@polopt/ppo';
import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';

import { improvementScore, pipo, pipoAttribution } from './index.js';

const authors = { std: 'population', minStd: 1e-8, maxScore: Infinity } as const;
const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);

describe('matches the authors’ code', () => {
  test.each(loadVectors('pipo-coefficient'))(
    'the coefficient: $name',
    async ({ params, inputs, expected }) => {
      // Their window counts the current step.
      const algorithm = pipe(reinforce, pipo({ ...authors, ...params, window: params.window - 1 }));
      let state: State = {};
      for (const [step, reward] of inputs.meanRewards.entries()) {
        const result = await prepared(algorithm, { rewards: [reward] }, state);
        state = result.state;
        await expectClose(
          [result.metrics['pipo/score']!, result.metrics['pipo/coefficient']!],
          [expected.progress[step], expected.coefficients[step]],
          1e-10,
        );
      }
    },
  );

  test.each(loadVectors('pipo-attribution'))(
    'the attribution: $name',
    async ({ inputs, expected }) => {
      await expectClose(pipoAttribution(tensors(inputs)), expected.advantages);
    },
  );

  test.each(loadVectors('pipo-replay-loss'))(
    'the replay: $name',
    async ({ params, inputs, expected }) => {
      const { clipLow, clipHigh, negativeScale } = params;
      const { history, meanReward, ...previous } = inputs;
      const algorithm = defineRecipe('replay', [
        clippedSurrogate({ clipLow, clipHigh }),
        pipo({ ...authors, negativeScale, window: history.length, surrogate: 'ratioMin' }),
      ]);
      const { state } = await prepared(algorithm, previous);
      const { batches } = await prepared(
        algorithm,
        { rewards: [meanReward], advantages: [[1]] },
        { pipo: { ...(state.pipo as object), history } },
      );
      const [replay, fresh] = batches;
      await expectClose(replay.advantages, expected.advantages);
      const result = lossAndGradient(algorithm, replay, { logProbs: replay.logProbs });
      await expectClose(result.value, expected.loss);
      await expectClose(result.gradients.logProbs, expected.grad);
      await expectClose(lossAndGradient(algorithm, fresh, tensors({ logProbs: [[0]] })).value, -1);
    },
  );
});

describe('the score', () => {
  const history = [0.4, 0.42, 0.41, 0.45, 0.44, 0.47, 0.46, 0.48];

  test('the worked example, for the paper and two of the authors’ branches', () => {
    const score = (from: number, options?: object) =>
      improvementScore({ history: history.slice(from), meanReward: 0.5 }, options).score;
    expect([score(0), score(1, authors), score(0, authors)]).toEqual(
      [2.025776, 2.227138, 2.165646].map((x) => expect.closeTo(x, 6)),
    );
  });

  test('a constant history divides by 1, and a nearly constant one meets the cap', () => {
    const after = (earlier: number[], meanReward: number) =>
      improvementScore({ history: earlier, meanReward });
    expect(after(Array(7).fill(0.7), 0.75).score).toBeCloseTo(0.05, 12);
    expect(after([0.7, 0.7 + 1e-7], 0.75).score).toBeCloseTo(0.05, 6);
    expect(after([0.7], 0.75).score).toBeCloseTo(0.05, 12);
    expect(after([0.7, 0.7001], 0.75)).toEqual({ score: 5, coefficient: 5 });
    expect(after([0.7, 0.7001], 0.65)).toEqual({ score: -5, coefficient: -0.5 });
    expect(after([], 0.75)).toEqual({ score: 0, coefficient: 0 });
  });

  test('ignores the scale and offset of rewards, and its coefficient never falls as the reward rises', () => {
    const percent = fc.integer({ min: 0, max: 100 }).map((x) => x / 100);
    fc.assert(
      fc.property(
        fc.uniqueArray(percent, { minLength: 2 }),
        percent,
        percent,
        (earlier, reward, rise) => {
          const at = (meanReward: number, f = (x: number) => x) =>
            improvementScore({ history: earlier.map(f), meanReward: f(meanReward) }).coefficient;
          expect(at(reward, (x) => 7 * x - 3)).toBeCloseTo(at(reward), 9);
          expect(at(reward + rise)).toBeGreaterThanOrEqual(at(reward));
          expect(at(sum(earlier) / earlier.length)).toBeCloseTo(0, 9);
        },
      ),
    );
  });

  test('refuses NaN', () =>
    expectRefusal(
      () => improvementScore({ history: [NaN], meanReward: 1 }),
      'INVALID_VALUE',
      'history.0',
    ));
});

describe('the attribution', () => {
  const attribute = async (advantages: number[]) => [
    ...(await pipoAttribution(
      tensors({
        advantages: advantages.map((x) => [x]),
        mask: advantages.map(() => [1]),
        groupIds: advantages.map(() => 0),
      }),
    ).data()),
  ];

  test('of centred advantages has half the group’s size on each side, whatever their scale', () =>
    fc.assert(
      fc.asyncProperty(
        fc.uniqueArray(fc.integer({ min: 0, max: 20 }), { minLength: 2, maxLength: 8 }),
        async (rewards) => {
          const centered = rewards.map((x) => x - sum(rewards) / rewards.length);
          const shares = await attribute(centered);
          await expectClose(
            [sum(shares.filter((x) => x > 0)), sum(shares.filter((x) => x < 0))],
            [rewards.length / 2, -rewards.length / 2],
          );
          await expectClose(await attribute(centered.map((x) => x / 37)), shares);
        },
      ),
    ));

  test('of binary rewards, and of a tie', async () => {
    await expectClose(await attribute([0.75, 0.75, ...Array(6).fill(-0.25)]), [
      2,
      2,
      ...Array(6).fill(-2 / 3),
    ]);
    await expectClose(await attribute([0, 0]), [0, 0], 0);
  });

  test('has the conditional factor 1/(2p(1 − p)) on the true gradient', async () => {
    // For a coin of bias p, the score of a success is 1/p and that of a failure −1/(1 − p).
    const [size, p] = [8, 0.3];
    for (let successes = 1; successes < size; successes++) {
      const rewards = Array.from({ length: size }, (_, i) => Number(i < successes));
      const shares = await attribute(rewards.map((x) => x - successes / size));
      await expectClose(
        sum(shares.map((a, i) => a * (rewards[i] ? 1 / p : -1 / (1 - p)))) / size,
        1 / (2 * p * (1 - p)),
      );
    }
  });

  test('checks its shapes', () =>
    expectChecksShapes(pipoAttribution, { advantages: [[1]], mask: [[1]], groupIds: [0] }));
});

describe('the replay', () => {
  /** Feeds batches of rewards, and gives what `prepare` made of each. `tag` tells the batches apart. */
  async function feed(algorithm: Algorithm<string, string>, batches: number[][], from: State = {}) {
    const results: any[] = [];
    for (const [tag, rewards] of batches.entries()) {
      const arrays = { rewards, tag: rewards.map(() => tag), values: rewards.map(() => [0]) };
      results.push(await prepared(algorithm, arrays, results.at(-1)?.state ?? from));
    }
    return results;
  }
  const kinds = (results: any[]) =>
    results.map(({ batches }) => batches.map(({ kind }: any) => kind).join());
  const rising = [
    [0, 0.5],
    [0.25, 0.75],
    [1, 3],
  ];
  const coefficient = (2 - 0.375) / Math.SQRT1_2 / 0.25;

  test('starts after a full window, comes first, and is the last batch with its columns', async () => {
    const results = await feed(pipe(reinforce, pipo({ window: 2, maxScore: 10 })), rising);
    expect(kinds(results)).toEqual(['fresh', 'fresh', 'replay,fresh']);
    const [replay] = results[2].batches;
    await expectClose(replay.tag, [1, 1], 0);
    await expectClose(replay.advantages, [[0.5 * coefficient], [1.5 * coefficient]]);
    expect(results.map(({ metrics }) => metrics['pipo/replays'])).toEqual([0, 0, 1]);
    expect(results[2].state.pipo.history).toEqual([0.5, 2]);
  });

  test('at a ratio of 1 has the coefficient times the policy gradient of the attribution', async () => {
    const algorithm = pipe(reinforce, clippedSurrogate(), pipo({ window: 2, maxScore: 10 }));
    const [replay] = (await feed(algorithm, rising))[2].batches;
    const { gradients } = lossAndGradient(algorithm, replay, { logProbs: replay.oldLogProbs });
    await expectClose(gradients.logProbs, [[-0.25 * coefficient], [-0.75 * coefficient]]);
  });

  test('keeps a critic’s advantages as they are, unless told otherwise', async () => {
    const advantages = async (options: object) =>
      (await feed(pipe(ppo({ whiten: false }), pipo({ window: 2, ...options })), rising))[2]
        .batches[0].advantages;
    await expectClose(await advantages({}), [[1.25], [3.75]]);
    await expectClose(await advantages({ attribution: 'group' }), [[2.5], [7.5]]);
  });

  test('is skipped for a coefficient of 0, and a batch with no score leaves the state alone', async () => {
    const results = await feed(pipe(reinforce, pipo({ window: 1, negativeScale: 0 })), [
      [1, 1],
      [0, 1],
      [NaN, NaN],
      [1, NaN],
    ]);
    expect(kinds(results)).toEqual(['fresh', 'fresh', '', 'replay,fresh']);
    expect(results[2].state).toEqual(results[1].state);
    expect(results[3].metrics['pipo/score']).toBe(0.5);
  });

  test('is skipped after a batch with no advantage', async () => {
    expect(
      kinds(
        await feed(pipe(reinforce, pipo({ window: 1 })), [
          [0, 0],
          [0, 1],
        ]),
      ),
    ).toEqual(['fresh', 'fresh']);
  });

  test('is never of another step’s replay', async () => {
    const twice = defineStep({
      name: 'twice',
      schedule: ({ batches }) => ({
        batches: [...batches.map((batch) => ({ ...batch, kind: 'replay' as const })), ...batches],
      }),
    });
    expect(kinds(await feed(pipe(reinforce, twice, pipo({ window: 1 })), rising.slice(1)))[1]).toBe(
      'replay,replay,fresh',
    );
  });

  test('is scored on all rewards, and goes on when selection leaves no fresh batch', async () => {
    const untied = defineStep({
      name: 'untied',
      select: ({ rewards, groupIds }) => ({ keep: groupVaries(rewards, groupIds) }),
    });
    const results = await feed(pipe(reinforce, untied, pipo({ window: 1 })), [
      [0, 1],
      [1, 1],
      [0, 1],
    ]);
    expect(kinds(results)).toEqual(['fresh', 'replay', 'fresh']);
    expect(results[1].metrics['pipo/score']).toBe(0.5);
  });

  test('comes out of a saved state of format 1', async () => {
    const algorithm = pipe(reinforce, pipo({ window: 2, maxScore: 10 }));
    const saved = readFileSync(
      new URL('../fixtures/state-v1.json', import.meta.url),
      'utf8',
    ).trim();
    const state = loadState(algorithm, saved);
    const [{ batches }] = await feed(algorithm, rising.slice(2), state);
    await expectClose(batches[0].advantages, [[0.5 * coefficient], [1.5 * coefficient]]);
    expect(batches[0].groupIds.dtype).toBe('int32');
    const damaged = saveState({
      pipo: { history: [], previous: [{ kind: 'replay', rewards: [1] }] },
    });
    await expectRefusal(() => loadState(algorithm, damaged), 'INVALID_STATE', 'Expected a tensor');
  });

  test('has the paper’s numbers, and warns of a run too short for it', () => {
    const algorithm = pipe(reinforce, pipo());
    expect(algorithm.steps.at(-1)!.options).toMatchObject({
      window: 8,
      negativeScale: 0.1,
      std: 'sample',
      surrogate: 'recipe',
    });
    expect(advise(algorithm, { rolloutBatches: 8 })).toEqual([
      expect.stringContaining('at step 9'),
    ]);
    expect([...advise(algorithm, { rolloutBatches: 9 }), ...advise(algorithm, {})]).toEqual([]);
  });
});
