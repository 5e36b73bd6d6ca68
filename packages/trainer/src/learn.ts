import * as tf from '@tensorflow/tfjs';
import { type Algorithm, type Policy, prepare, type Prepared, type Sequences } from '@polopt/core';
import { deriveSeed } from '@polopt/core/internal';

import { optimize } from './optimize.js';
import { type Problem, problemStream } from './problems.js';
import type { NamedReward } from './rewards.js';
import { toRollouts } from './rollouts.js';
import type { Progress } from './run-folder/checkpoints.js';
import { type Attempt, type Sample, sampleAndJudge, sampleMetrics } from './samples.js';
import { updateAt } from './schedule.js';
import type { Settings } from './settings.js';

/** What stays fixed through a run. */
export type Job = {
  readonly policy: Policy;
  readonly algorithm: Algorithm<string, string>;
  readonly rewards: readonly NamedReward[];
  readonly settings: Settings;
  readonly problemAt: (position: number) => Problem;
};

/** The run's independent streams of random numbers. Stored runs depend on these values. */
const streams = { order: 0, sampling: 1, miniBatches: 2 };

/** The training problems in the run's order. */
export const orderProblems = (problems: readonly Problem[], seed: number): Job['problemAt'] =>
  problemStream(problems, deriveSeed(seed, streams.order));

function attemptsFrom(position: number, { settings, problemAt }: Job): Attempt[] {
  const { promptsPerStep, groupSize, seed } = settings;
  return Array.from({ length: promptsPerStep * groupSize }, (_, row) => {
    const group = Math.floor(row / groupSize);
    const path = [streams.sampling, position + group, row % groupSize];
    return { ...problemAt(position + group), group, seed: deriveSeed(seed, ...path) };
  });
}

/** The first half of a step, which changes nothing. The caller owns `batches`. */
export type Collected = Prepared<Sequences> & { samples: Sample[]; startedAt: number };

/** Samples, scores and prepares the next rollout batch. */
export async function collect(job: Job, progress: Progress): Promise<Collected> {
  const startedAt = performance.now();
  const samples = await sampleAndJudge(job, attemptsFrom(progress.position, job), job.settings);
  const rollouts = await toRollouts(samples, job, job.settings.temperature);
  try {
    return { ...(await prepare(job.algorithm, rollouts, progress.state)), samples, startedAt };
  } finally {
    tf.dispose(rollouts);
  }
}

/** One line of `metrics.jsonl`. A figure that had nothing to measure is null. */
export type StepMetrics = { step: number } & Record<string, number | null>;

/** Trains on what was collected, and disposes it. */
export async function learn(
  job: Job,
  progress: Progress,
  { batches, state, metrics: ofRewards, samples, startedAt }: Collected,
): Promise<{ progress: Progress; metrics: StepMetrics; tied: boolean }> {
  const { settings, rewards } = job;
  const step = progress.step + 1;
  const update = updateAt(step, settings);
  const seed = deriveSeed(settings.seed, streams.miniBatches, step);
  const ofUpdates = await optimize(batches, job, update, seed).finally(() => tf.dispose(batches));

  const seconds = (performance.now() - startedAt) / 1000;
  const sampledTokens = samples.reduce(
    (sum, each) => sum + each.tokens.length,
    progress.sampledTokens,
  );
  const tied = (ofRewards.frac_reward_zero_std ?? 1) === 1;
  const figures = {
    reward: undefined,
    frac_reward_zero_std: undefined,
    ...ofRewards,
    ...ofUpdates,
    ...sampleMetrics(samples, rewards),
    learning_rate: update.learningRate,
    sampled_tokens: sampledTokens,
    step_time: seconds,
  };
  const present = Object.entries<number | undefined>(figures).map(([name, x]) => [name, x ?? null]);
  return {
    progress: {
      ...progress,
      step,
      state,
      sampledTokens,
      position: progress.position + settings.promptsPerStep,
      tiedSteps: progress.tiedSteps + Number(tied),
      seconds: progress.seconds + seconds,
    },
    metrics: { step, ...Object.fromEntries(present) } as StepMetrics,
    tied,
  };
}
