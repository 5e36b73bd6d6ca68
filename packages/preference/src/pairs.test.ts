import * as tf from '@tensorflow/tfjs';
import { lossAndGradient, pipe } from '@polopt/core';
import { expectChecksShapes, expectClose, prepared, tensors } from '@polopt/core/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';

import {
  answerConfidence,
  bradleyTerryLoss,
  confidenceRanking,
  dpo,
  preferencePairs,
} from './index.js';

const pairsOf = async (scores: number[], groupIds: number[]) =>
  (await preferencePairs(tensors({ scores, groupIds })).array()) as number[][];

test('a pair is a strictly better row of the same group', async () => {
  const pairs = await pairsOf([1, 0, 1, NaN, 5], [3, 3, 3, 3, 8]);
  const listed = pairs.flatMap((row, i) => row.flatMap((isPair, j) => (isPair ? [[i, j]] : [])));
  expect(listed).toEqual([
    [0, 1],
    [2, 1],
  ]);
});

test('pairs have no cycle, and an increasing map of the scores keeps them', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(fc.nat(4), fc.nat(1)), { minLength: 6, maxLength: 6 }),
      async (rows) => {
        const [scores, ids] = [rows.map(([score]) => score), rows.map(([, id]) => id)];
        const pairs = await pairsOf(scores, ids);
        expect(await pairsOf(scores.map(Math.exp), ids)).toEqual(pairs);
        // Among six rows, a walk of six steps must go round a cycle.
        let reached = rows.map(() => true);
        for (let step = 0; step < 6; step++) {
          const from = reached;
          reached = rows.map((_, j) => pairs.some((row, i) => from[i] && row[j]));
        }
        expect(reached).not.toContain(true);
      },
    ),
    { numRuns: 10 },
  ));

test('the Bradley-Terry loss is the negative log of the chance of the preference', async () => {
  // Odds of 3 to 1, evens, and 1 to 3.
  const given = tensors({ chosen: [Math.log(3), 7, 0], rejected: [0, 7, Math.log(3)] });
  const [likely, unlikely] = [-Math.log(0.75), -Math.log(0.25)];
  await expectClose(bradleyTerryLoss(given), [likely, Math.LN2, unlikely]);
  await expectClose(bradleyTerryLoss(given, { labelSmoothing: 0.1 }), [
    0.9 * likely + 0.1 * unlikely,
    Math.LN2,
    0.9 * unlikely + 0.1 * likely,
  ]);
  const slope = tf.grad((chosen) => tf.sum(bradleyTerryLoss({ ...given, chosen })));
  await expectClose(slope(given.chosen), [-0.25, -0.5, -0.75]);
});

const spans = {
  topProbs: [
    [NaN, 0.9, 0.5],
    [1, 1, 1],
    [1, 1, 1],
    [0.5, 0.5, 1],
  ],
  runnerUpProbs: [
    [0, 0.1, 0.3],
    [0, 0, 0],
    [0, 0, 0],
    [0.5, 0.5, 0],
  ],
  answerMask: [
    [0, 1, 1],
    [0, 0, 0],
    [1, 1, 1],
    [1, 1, 0],
  ],
};

test('confidence is the mean gap within the answer: 1 if certain, and 0 if torn or empty', async () => {
  await expectClose(answerConfidence(tensors(spans)), [0.5, 0, 1, 0]);
});

test.each([
  { span: {}, rewards: [0.5, 0.4], sign: 1 },
  {
    span: {
      answerMask: [
        [0, 1],
        [0, 1],
      ],
    },
    rewards: [0.1, 0.4],
    sign: -1,
  },
])('with no rewards, DPO raises the surer response: $rewards', async ({ span, rewards, sign }) => {
  const algorithm = pipe(dpo(), confidenceRanking());
  const both = (a: number[], b = a) => [a, b];
  const { batch } = await prepared(algorithm, {
    rewards: [NaN, NaN],
    mask: both([1, 1]),
    refLogProbs: both([0, 0]),
    topProbs: both([0.95, 0.5], [0.6, 0.6]),
    runnerUpProbs: both([0.05, 0.4], [0.2, 0.2]),
    ...span,
  });
  await expectClose(batch.rewards, rewards);
  const { gradients } = lossAndGradient(algorithm, batch, { logProbs: batch.oldLogProbs });
  await expectClose(tf.mul(sign, gradients.logProbs), both([-0.05, -0.05], [0.05, 0.05]));
});

test('they check shapes', async () => {
  await expectChecksShapes(preferencePairs, { scores: [1, 0], groupIds: [0, 0] });
  await expectChecksShapes(answerConfidence, spans);
  expect(() => bradleyTerryLoss(tensors({ chosen: [1, 2], rejected: [1] }))).toThrow('"rejected"');
});
