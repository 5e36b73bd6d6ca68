/** The second half of a step: the updates, and what is logged of them. */
import type { Batch } from '@polopt/core';
import { deriveSeed, scoped } from '@polopt/core/internal';

import type { Collected } from './collect.js';
import { reportOutcomes } from '../sampling/curriculum.js';
import { type Job, streams } from '../job.js';
import { optimize } from './optimize.js';
import type { Progress } from '../progress.js';
import { meanOf, sampleMetrics } from '../sampling/samples.js';
import { updateAt } from './schedule.js';

/** One line of `metrics.jsonl`. A figure that had nothing to measure is null. */
export type StepMetrics = { step: number } & Record<string, number | null>;

/** Whether anything just sampled has an advantage. A critic or a length penalty finds some among ties. */
async function hasSignal(batches: readonly Batch[]): Promise<boolean> {
  const advantages = await batches.find(({ kind }) => kind === 'fresh')?.advantages.data();
  return advantages?.some((advantage) => advantage !== 0) ?? false;
}

/** Trains on what was collected, and disposes it. */
export async function learn(
  job: Job,
  progress: Progress,
  collected: Collected,
): Promise<{ progress: Progress; metrics: StepMetrics; tied: boolean }> {
  const { settings, rewards, policy, algorithm } = job;
  const {
    batches,
    state,
    metrics: ofRewards,
    samples,
    startedAt,
    refills,
    missingGroups,
  } = collected;
  const step = progress.step + 1;
  const position = progress.position + samples.length / settings.groupSize;
  const update = updateAt(step, settings, { ...progress, prompts: position });
  const seed = deriveSeed(settings.seed, streams.miniBatches, step);
  const { tied, ofUpdates } = await scoped(async (own) => {
    own(batches);
    if (algorithm.outputs.includes('oldKl')) policy.snapshot?.();
    return {
      tied:
        !job.supervised &&
        // A term on other tokens than the responses' learns whatever the rewards are.
        !algorithm.steps.some(({ outputMasks = {} }) => Object.keys(outputMasks).length > 0) &&
        (ofRewards.frac_reward_zero_std ?? 1) === 1 &&
        !(await hasSignal(batches)),
      ofUpdates: await optimize(batches, job, update, seed),
    };
  });
  const { course, metrics: ofCourse } = reportOutcomes(job, collected.course, collected);

  const seconds = (performance.now() - startedAt) / 1000;
  const sampledTokens = progress.sampledTokens + (job.supervised ? 0 : collected.sampledTokens);
  const lengths = batches.flatMap(({ layout }) => layout.lengths);
  const trainedTokens = lengths.reduce(
    (sum, x) => sum + settings.epochs * x,
    progress.trainedTokens,
  );
  const ofSampling = (): object => ({
    reward: undefined,
    frac_reward_zero_std: undefined,
    ...ofCourse,
    ...ofRewards,
    ...ofUpdates,
    ...sampleMetrics(samples, rewards),
    ...(algorithm.steps.some((each) => each.refill) && { refills, missing_groups: missingGroups }),
    sampled_tokens: sampledTokens,
    staleness: meanOf(collected.staleness),
    'staleness/max': Math.max(...collected.staleness),
    idle_time: collected.idleSeconds,
  });
  const figures = {
    ...(job.supervised ? ofUpdates : ofSampling()),
    learning_rate: update.learningRate,
    trained_tokens: trainedTokens,
    step_time: seconds,
  };
  const present = Object.entries<number | undefined>(figures).map(([name, x]) => [name, x ?? null]);
  return {
    progress: {
      ...progress,
      step,
      state,
      course,
      sampledTokens,
      trainedTokens,
      position,
      tiedSteps: progress.tiedSteps + Number(tied),
      shortSteps: progress.shortSteps + Number(missingGroups > 0),
      seconds: progress.seconds + seconds,
    },
    metrics: { step, ...Object.fromEntries(present) } as StepMetrics,
    tied,
  };
}
