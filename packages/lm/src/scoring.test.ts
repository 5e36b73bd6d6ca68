import * as tf from '@tensorflow/tfjs';
import { defineRecipe, defineStep, exactKl, meanOver, type Policy } from '@polopt/core';
import { expectClose, expectNoLeak, expectRefusal } from '@polopt/core/testing';
import { describe, expect, test } from 'vitest';

import {
  batchOf,
  loadFixture,
  logitsOf,
  rows,
  scratch,
  temperature,
  trainOnce,
  update,
} from '../testing/index.js';
import type { StorablePolicy } from './storable-policy.js';

/** Minimises the mean of `f` of one output, and reports the output's mean. */
const minimising = (output: string, f = (x: tf.Tensor) => x) =>
  defineRecipe('toy', [
    defineStep({
      name: 'toy',
      outputs: [output],
      surrogate: ({ mask }, model) => ({
        loss: tf.add(f(model[output]!), tf.mul(model.logProbs, 0)),
        metrics: { mean: meanOver(model[output]!, mask) },
      }),
    }),
  ]);

/** The logits that predict each response token, from plain passes. */
async function responseLogits(policy: StorablePolicy) {
  const all: number[] = [];
  for (const { prompt, response } of rows) {
    all.push(...(await logitsOf(policy, [...prompt, ...response.slice(0, -1)], prompt.length - 1)));
  }
  return tf.reshape(all, [rows.flatMap(({ response }) => response).length, -1]);
}

async function liveValues(policy: Policy, output: string) {
  const scores = await policy.score(batchOf(rows), { temperature, outputs: [output] });
  const table = (await scores[output]!.array()) as number[][];
  return rows.flatMap(({ response }, i) => table[i]!.slice(0, response.length));
}

const meanOf = async (policy: Policy, output: string, kind = 'fresh') =>
  (
    await policy.accumulate(minimising(output), [{ ...batchOf(rows), kind } as any], {
      temperature,
    })
  ).mean!;

test('summaries are those of the whole distribution, at the temperature', async () => {
  const policy = await loadFixture('qwen3', 'lora');
  const logits = (await (await responseLogits(policy)).array()) as number[][];
  const sum = (values: number[]) => values.reduce((a, b) => a + b);
  const falling = logits.map((row) => {
    const weights = row.map((logit) => Math.exp(logit / temperature)).sort((a, b) => b - a);
    return weights.map((weight) => weight / sum(weights));
  });
  for (const [name, of] of Object.entries<(p: number[]) => number>({
    topProbs: (p) => p[0]!,
    runnerUpProbs: (p) => p[1]!,
    sumProbSquared: (p) => sum(p.map((x) => x * x)),
    selfCertainties: (p) => sum(p.map((x) => -Math.log(x * p.length) / p.length)),
  })) {
    await expectClose(await liveValues(policy, name), falling.map(of), 1e-4);
  }
});

describe.each(['full', 'lora'] as const)('tuning %s', (tuning) => {
  test('refKl and oldKl are the KL of whole logits, each in its direction and from its weights', async () => {
    const policy = await loadFixture('qwen3', tuning);
    const history = [];
    for (let step = 0; step < 3; step++) {
      policy.snapshot();
      history.push(await responseLogits(policy));
      await trainOnce(policy);
    }
    const now = await responseLogits(policy);
    const kl = (logits: tf.Tensor, otherLogits: tf.Tensor) =>
      exactKl({ logits, otherLogits, temperature });
    await expectClose(await liveValues(policy, 'refKl'), kl(now, history[0]!), 1e-4);
    await expectClose(await liveValues(policy, 'oldKl'), kl(history[2]!, now), 1e-4);
    await expectClose(await meanOf(policy, 'oldKl', 'replay'), tf.mean(kl(history[1]!, now)), 1e-4);
  });

  test('the gradient of refKl leads back to the reference', async () => {
    const policy = await loadFixture('llama', tuning);
    for (let step = 0; step < 3; step++) await trainOnce(policy);
    const means = [];
    for (let step = 0; step < 25; step++) {
      means.push(await meanOf(policy, 'refKl'));
      await policy.step({ ...update, weightDecay: 0, betas: [0.5, 0.9], learningRate: 0.003 });
    }
    expect(means.at(-1)).toBeLessThan(means[0]! / 4);
  });

  test('the value head starts at 0 and learns; it and the snapshot are saved', async () => {
    const [policy, other, folder] = [
      await loadFixture('gpt2', tuning),
      await loadFixture('gpt2', tuning),
      scratch(),
    ];
    expect(new Set(await liveValues(policy, 'values'))).toEqual(new Set([0]));
    const toOne = minimising('values', (values) => tf.squaredDifference(values, 1));
    policy.snapshot();
    let loss = 1;
    for (let step = 0; step < 30; step++) {
      loss = (await policy.accumulate(toOne, [batchOf(rows)], { temperature })).loss!;
      await policy.step(update);
    }
    expect(loss).toBeLessThan(0.1);
    await policy.save(folder);
    await other.load(folder);
    for (const output of ['values', 'oldKl'])
      expect(await liveValues(other, output)).toEqual(await liveValues(policy, output));
  });
});

test('oldKl needs a snapshot, and snapshots do not pile up', async () => {
  const [policy, batch] = [await loadFixture('llama', 'lora'), batchOf(rows)];
  const run = () => policy.score(batch, { temperature, outputs: ['oldKl', 'refKl', 'values'] });
  await expectRefusal(run, 'INVALID_STATE', 'policy.snapshot()');
  policy.snapshot();
  policy.snapshot();
  await expectNoLeak(() => {
    policy.snapshot();
    return run();
  });
});
