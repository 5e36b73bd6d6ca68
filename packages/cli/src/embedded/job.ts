import { createPolicy } from '@polopt/lm/internal';
import type { TrainOptions } from '@polopt/trainer';

import { maxLength, maxNewTokens, sortingProblems, sortingReward, vocabulary } from './task.js';
import { warmUp } from './warm-up.js';

/** A model, its data and rewards, and the settings that suit them. */
export type Job = Omit<TrainOptions, 'algorithm' | 'out'>;

/** The default job, which downloads nothing: a small transformer learns to sort digits. */
export function embeddedJob(seed: number, log: (line: string) => void): Job {
  const policy = createPolicy({
    vocabulary,
    layers: 2,
    width: 64,
    heads: 4,
    maxLength,
    seed,
  });
  // The same problems for every seed, so that runs can be compared.
  const problems = sortingProblems(10_000, 0);
  const [evalData, probes, data] = [
    problems.splice(0, 500),
    problems.splice(0, 64),
    problems.splice(0, 6000),
  ];
  return {
    policy,
    data,
    evalData,
    rewards: sortingReward,
    initialize: async () => {
      log('The task: list the digits in order, once each, as in 31415=1345. Warming up.');
      const steps = await warmUp(policy, { lessons: problems, probes });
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
