import * as tf from '@tensorflow/tfjs';
import { defineRecipe, defineStep } from '@polopt/core';
import { expectClose, expectRefusal } from '@polopt/core/testing';
import { expect, test } from 'vitest';

import {
  batchOf,
  likelihood,
  loadFixture,
  logitsOf,
  rows,
  scoresOf,
  temperature,
  update,
} from '../testing/index.js';

const targets = rows.map(({ prompt }, i) => ({
  prompt,
  response: i === 1 ? [] : [5, 9 + i, 2, 7].slice(0, 1 + (i % 4)),
}));

function withTargets() {
  const { responseTokens, responseLengths, mask } = batchOf(targets);
  return {
    ...batchOf(rows),
    targetTokens: responseTokens,
    targetLengths: responseLengths,
    targetMask: mask,
  };
}

test('a target is scored as a response to the same prompt, and leaves the response’s scores alone', async () => {
  const policy = await loadFixture('llama', 'lora');
  const both = await policy.score(withTargets(), { temperature, outputs: ['targetLogProbs'] });
  await expectClose(
    both.targetLogProbs!,
    (await policy.score(batchOf(targets), { temperature })).logProbs,
  );
  await expectClose(both.logProbs, (await policy.score(batchOf(rows), { temperature })).logProbs);
});

test('learning targets moves the model as learning them as responses does', async () => {
  const onTargets = defineRecipe('targets', [
    defineStep({
      name: 'targets',
      needs: ['targetMask'],
      outputs: ['targetLogProbs'],
      outputMasks: { targetLogProbs: 'targetMask' },
      surrogate: ({ targetMask }, { targetLogProbs }) => ({
        loss: { sum: tf.neg(tf.sum(targetLogProbs)), count: tf.sum(targetMask) },
      }),
    }),
  ]);
  const outcomes = [];
  for (const [algorithm, batch] of [
    [onTargets, withTargets()],
    [likelihood, batchOf(targets)],
  ] as const) {
    const policy = await loadFixture('llama', 'lora');
    const { loss } = await policy.accumulate(algorithm, [batch], { temperature });
    const { gradNorm } = await policy.step({ ...update, epsilon: 1e-3 });
    expect(gradNorm).toBeGreaterThan(0);
    outcomes.push([loss!, gradNorm, ...(await scoresOf(policy, rows)).logProbs.flat()]);
  }
  await expectClose(outcomes[0]!, outcomes[1]!, 1e-4);
});

test('score tokens get the log-probs that they would have had at their position', async () => {
  const policy = await loadFixture('llama', 'lora');
  const ids = [3, 8, 4];
  const positions = rows.map(({ response }, i) => (i === 0 ? -1 : response.length - 1));
  const scoring = (tokens: number[]) => ({
    ...batchOf(rows),
    scoreTokens: tf.tensor(
      rows.map(() => tokens),
      undefined,
      'int32',
    ),
    scorePositions: tf.tensor(positions, undefined, 'int32'),
  });
  const settings = { temperature: 1, outputs: ['scoreLogProbs'] };
  const expected = [[0, 0, 0]];
  for (const { prompt, response } of rows.slice(1)) {
    const before = [...prompt, ...response.slice(0, -1)];
    const all = await tf.logSoftmax(await logitsOf(policy, before, before.length - 1)).data();
    expected.push(ids.map((id) => all[id]!));
  }
  await expectClose((await policy.score(scoring(ids), settings)).scoreLogProbs!, expected, 1e-4);

  const [stray, bare] = [scoring([3, 1e6]), batchOf(rows)];
  await expectRefusal(
    () => policy.score(stray, settings),
    'INVALID_VALUE',
    '"scoreTokens" has the token id 1000000',
  );
  await expectRefusal(() => policy.score(bare, settings), 'MISSING_FIELD', 'scoreTokens');
});
