import * as tf from '@tensorflow/tfjs';
import { defineRecipe, defineStep, lossAndGradient, meanOver, pipe } from '@polopt/core';
import {
  expectChecksShapes,
  expectClose,
  expectLoss,
  loadVectors,
  prepared,
  reductionOf,
  reinforce,
  tensors,
} from '@polopt/core/testing';
import { expect, test } from 'vitest';

import { clipCov, clipCovLoss, klCov, klCovLoss } from './index.js';

/** A plain function as the policy term, under a vector's reduction. */
const asRecipe = (plain, { params, inputs }) =>
  defineRecipe('plain', [
    defineStep({
      name: 'plain',
      needs: ['advantages'],
      surrogate: (batch, { logProbs }) => {
        const { loss, picked } = plain({ ...batch, logProbs });
        return { loss, metrics: { picked: meanOver(picked, batch.mask) } };
      },
    }),
    reductionOf(params.aggregation, inputs.mask[0].length),
  ]);

test.each(loadVectors('loss-clip-cov'))('clipCovLoss matches verl: $name', (vector) => {
  const { aggregation, ...options } = vector.params;
  const recipe = asRecipe((input) => clipCovLoss(input, options), vector);
  return expectLoss(recipe, vector, { clipFraction: 'picked' });
});

test.each(loadVectors('loss-kl-cov'))('klCovLoss matches verl: $name', (vector) => {
  const { fraction, klCoef: coefficient } = vector.params;
  return expectLoss(
    asRecipe((input) => klCovLoss(input, { fraction, coefficient }), vector),
    vector,
  );
});

// The means are 0 and −2, so the covariances are 2, 3, 4, 1, −2 and 0.
const rollouts = {
  rewards: [2, -3, 4, -1, -2, 0],
  oldLogProbs: [[-1], [-3], [-1], [-3], [-1], [-3]],
};

test('clipCov drops its quota of the band, and draws anew for each batch', async () => {
  const algorithm = pipe(reinforce, clipCov({ fraction: 0.34, covLow: 1.5 }));
  const spared = new Set<number>();
  let state = {};
  for (let draw = 0; draw < 12; draw++) {
    const result = await prepared(algorithm, rollouts, state);
    const { gradients } = lossAndGradient(algorithm, result.batch, {
      logProbs: result.batch.oldLogProbs,
    });
    const slopes = [...(await gradients.logProbs.data())];
    const kept = slopes.findIndex((slope) => slope !== 0);
    await expectClose(
      slopes,
      rollouts.rewards.map((x, i) => (i > 2 || i === kept ? -x / 6 : 0)),
    );
    expect(result.metrics['clip_cov/picked']).toBeCloseTo(1 / 3);
    spared.add(kept);
    state = result.state;
  }
  expect(spared).toEqual(new Set([0, 1, 2]));
});

test.each([0, 0.5, -0.5])(
  'klCov pulls back the highest covariances, at a log-ratio of %d',
  async (moved) => {
    const algorithm = pipe(reinforce, klCov({ fraction: 0.34, coefficient: 6 }));
    const { batch } = await prepared(algorithm, rollouts);
    const { gradients } = lossAndGradient(algorithm, batch, {
      logProbs: tf.add(batch.oldLogProbs, moved),
    });
    const pulls = [0, 1, 1, 0, 0, 0].map((picked) => picked * Math.sign(moved));
    await expectClose(
      gradients.logProbs,
      rollouts.rewards.map((x, i) => pulls[i]! - (x * Math.exp(moved)) / 6),
    );
  },
);

test.each([clipCovLoss, klCovLoss])(
  'a plain function refuses bad shapes, and skips masked junk: %#',
  async (plain) => {
    const input = {
      mask: [[1, 0]],
      logProbs: [[-1, NaN]],
      oldLogProbs: [[-1, NaN]],
      advantages: [[2, NaN]],
    };
    await expectClose(plain(tensors(input)).loss, [[-2, 0]]);
    await expectChecksShapes(plain, input);
  },
);
