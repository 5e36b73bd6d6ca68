import * as tf from '@tensorflow/tfjs';
import { train, type TrainOptions } from '@polopt/trainer';
import { scratch, untimed } from '@polopt/trainer/testing';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';

import { parseRecipe, plugins } from '../recipes.js';
import { embeddedJob } from './job.js';

let warmedUp: string;
beforeAll(async () => {
  warmedUp = mkdtempSync(join(tmpdir(), 'polopt-'));
  const { policy, initialize } = embeddedJob(0, () => undefined);
  await initialize!();
  await policy.save(warmedUp);
  policy.dispose();
  return () => rmSync(warmedUp, { recursive: true });
});

/** The embedded default, without warming up again. It must leave no tensor behind. */
async function run(recipe: any, changes: Partial<TrainOptions> = {}) {
  const before = tf.memory().numTensors;
  const job = embeddedJob(0, () => undefined);
  const options = {
    ...job,
    initialize: () => job.policy.load(warmedUp),
    algorithm: parseRecipe(recipe),
    out: scratch(),
    ...changes,
  };
  const summary = await train(options).finally(() => job.policy.dispose());
  expect(tf.memory().numTensors).toBe(before);
  return { ...summary, log: untimed(options.out) };
}

// A third of the default run, to keep the tests short.
test.each([
  'ppo',
  'grpo',
  'dapo',
  'trm',
  'grpo+erpo',
  'dapo+fipo',
  'grpo+gr3',
  'grpo+pipo',
  'ppo+pipo',
  'dapo+gr3+fipo+trustRegionMask+pipo',
])('%s raises held-out accuracy', async (recipe) => {
  const { before, after } = (await run(recipe, { steps: 30 })).eval;
  expect(after! - before!).toBeGreaterThan(0.1);
});

const brief = { steps: 2, promptsPerStep: 8, miniBatchSize: 32, evalData: undefined };

test.each([
  'drGrpo',
  ...Object.keys(plugins).map((name) => (name === 'valueLoss' ? `ppo+${name}` : name)),
])('%s trains', async (recipe) => {
  const { log } = await run(recipe, brief);
  expect(log.map((line) => line.grad_norm > 0)).toEqual([true, true]);
});

test('a run with a critic, exact KL, a controller, refills and replays resumes as if unbroken', async () => {
  const recipe = [
    'ppo',
    'dynamicSampling',
    { klReward: { estimator: 'exact', adaptive: { target: 0.01, horizon: 100 } } },
    { trustRegionMask: { kl: 'exact', delta: 0.02 } },
    { pipo: { window: 2 } },
  ];
  const settings = { ...brief, steps: 6, out: scratch() };
  const { log } = await run(recipe, { ...settings, out: scratch() });
  expect(log[4]).toMatchObject({
    'pipo/replays': 1,
    'trust_region/rejected': expect.toSatisfy((x: number) => x > 0 && x < 1),
  });

  const controller = new AbortController();
  const onEvent: TrainOptions['onEvent'] = (event) =>
    event.type === 'step' && event.metrics.step === 4 && controller.abort();
  expect((await run(recipe, { ...settings, onEvent, signal: controller.signal })).steps).toBe(4);
  expect((await run(recipe, { ...settings, resume: true })).log).toEqual(log);
});
