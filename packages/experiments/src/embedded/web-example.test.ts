/** The page in `examples/web` writes out the embedded task and its own loop. Here they run without a browser. */
import { createPolicy } from '@polopt/lm';
import * as tf from '@tensorflow/tfjs';
import { expect, onTestFinished, test } from 'vitest';

import {
  distinctExercises,
  maxNewTokens,
  model,
  randomBelow,
} from '../../../../examples/web/task.js';
import { type Progress, recipes, type Settings, train } from '../../../../examples/web/train.js';
import { sorting } from './task.js';
import { embeddedWorkload } from './workload.js';

async function progressOf(settings: Settings) {
  const all: Progress[] = [];
  for await (const each of train(settings)) all.push(each);
  return all;
}

test('the page has the embedded model and task', async () => {
  const policies = [embeddedWorkload(0, () => undefined).policy, createPolicy(model)];
  onTestFinished(() => policies.forEach((policy) => policy.dispose()));
  const [embedded, ofPage] = await Promise.all(
    policies.map(async (policy) => ({
      maxLength: policy.maxLength,
      drawn: await policy.sample([{ prompt: policy.encode('0123456789='), seed: 0 }], {
        maxNewTokens,
        temperature: 1,
      }),
    })),
  );
  expect(ofPage).toEqual(embedded);
  expect(maxNewTokens).toBe(sorting.maxNewTokens);
  const below = randomBelow(0);
  expect(distinctExercises(50)).toEqual(Array.from({ length: 50 }, () => sorting.draw(below)));
});

test('its loop raises held-out accuracy from the warm start', async () => {
  const all = await progressOf({
    recipe: 'grpo',
    seed: 0,
    warmSteps: 500,
    steps: 40,
    prompts: 16,
    tests: 200,
  });
  const [before, after] = all.flatMap((each) => (each.type === 'tested' ? each.accuracy : []));
  expect(before).toBeGreaterThan(0.1);
  expect(after).toBeGreaterThan(before! + 0.2);
});

test.each(Object.keys(recipes) as Settings['recipe'][])(
  'it has the columns for %s, and frees them',
  async (recipe) => {
    const { numTensors } = tf.memory();
    const all = await progressOf({ recipe, seed: 0, warmSteps: 1, steps: 1, prompts: 1, tests: 1 });
    expect(all.map(({ type }) => type)).toEqual(['warm', 'tested', 'step', 'tested']);
    expect(tf.memory().numTensors).toBe(numTensors);
  },
);
