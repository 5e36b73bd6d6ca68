/** A tiny untrained model under `train`, for tests of what a method does to it. */
import * as tf from '@tensorflow/tfjs';
import type { Policy } from '@polopt/core';
import { createPolicy } from '@polopt/lm/internal';
import { train, type TrainOptions } from '@polopt/trainer';
import { sequenceColumns } from '@polopt/trainer/internal';
import { mean, sum } from 'd3-array';
import { onTestFinished } from 'vitest';

import { readLog, scratch } from '../../trainer/testing/index.js';

export function tinyPolicy(vocabulary = '123abc', seed = 0) {
  const policy = createPolicy({
    vocabulary: Array.from(vocabulary),
    layers: 1,
    width: 16,
    heads: 2,
    maxLength: 16,
    seed,
  });
  onTestFinished(() => policy.dispose());
  return policy;
}

/** The chance that a response starts with `text`. */
export async function chanceOf(policy: Policy, prompt: string, text: string) {
  const columns = sequenceColumns([
    { promptTokens: policy.encode(prompt), tokens: policy.encode(text) },
  ]);
  const scores = await policy.score(columns, { temperature: 1 });
  const chance = Math.exp(sum(await scores.logProbs.data()));
  tf.dispose([columns, scores]);
  return chance;
}

/** Trains, by default on one prompt with no reward. `change` gives a metric's mean over the first and last steps. */
export async function run(options: Partial<TrainOptions> & Pick<TrainOptions, 'algorithm'>) {
  const { policy = tinyPolicy(), out = scratch() } = options;
  const warnings: string[] = [];
  await train({
    ...{ data: [{ prompt: '1' }], rewards: options.environment ? undefined : () => 0, policy, out },
    ...{
      steps: 25,
      promptsPerStep: 2,
      maxNewTokens: 2,
      learningRate: 0.02,
      warmupSteps: 0,
      checkpointEvery: 100,
    },
    onEvent: (event) => event.type === 'warning' && warnings.push(event.message),
    ...options,
  });
  const lines = readLog(out);
  const change = (name: string) =>
    [lines.slice(0, 3), lines.slice(-3)].map((some) => mean(some, (line) => line[name])!);
  return {
    lines,
    warnings,
    change,
    chance: (prompt: string, text: string) => chanceOf(policy, prompt, text),
  };
}
