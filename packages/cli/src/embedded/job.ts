import { createPolicy } from '@polopt/lm/internal';
import type { TrainOptions } from '@polopt/trainer';

import { distinctExercises, sorting } from './task.js';
import { warmUp } from './warm-up.js';

/** A model, its data and rewards, and the settings that suit them. */
export type Job = Omit<TrainOptions, 'algorithm' | 'out'>;

/** A job that downloads nothing: a small transformer learns a task, by default to sort digits. */
export function embeddedJob(seed: number, log: (line: string) => void, task = sorting): Job {
  const { vocabulary, longestPrompt, maxNewTokens } = task;
  const policy = createPolicy({
    vocabulary: Array.from(vocabulary),
    layers: 2,
    width: 64,
    heads: 4,
    maxLength: longestPrompt + maxNewTokens,
    seed,
  });
  // The same problems for every seed, so that runs can be compared.
  const problems = distinctExercises(task, 10_000);
  const [evalData, probes, data] = [
    problems.splice(0, 500),
    problems.splice(0, 64),
    problems.splice(0, 6000),
  ];
  return {
    policy,
    data,
    evalData,
    rewards: task.reward,
    initialize: async () => {
      log(`The task: ${task.summary}. Warming up.`);
      const steps = await warmUp(policy, task, { lessons: problems, probes });
      log(`  ${steps} supervised steps`);
    },
    steps: 100,
    promptsPerStep: 16,
    // Two updates per batch, so that clips, masks and FIPO have something to act on.
    miniBatchSize: 64,
    maxNewTokens,
    learningRate: 1e-3,
    checkpointEvery: 25,
  };
}
