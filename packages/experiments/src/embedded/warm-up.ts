/** A short supervised start. RL needs a policy that is sometimes right, or every group ties at 0. */
import * as tf from '@tensorflow/tfjs';
import { defineRecipe, defineStep, prepare } from '@polopt/core';
import type { DecoderPolicy } from '@polopt/lm/internal';
import { evaluate } from '@polopt/trainer';
import { sequenceColumns } from '@polopt/trainer/internal';

import type { Exercise, Task } from './task.js';

const likelihood = defineRecipe('likelihood', [
  defineStep({ name: 'likelihood', surrogate: (_, { logProbs }) => ({ loss: tf.neg(logProbs) }) }),
]);

const update = {
  learningRate: 3e-3,
  betas: [0.9, 0.99],
  epsilon: 1e-8,
  weightDecay: 0,
  maxGradNorm: 1,
} as const;
const batchSize = 32;
const stepsPerProbe = 2;
const enoughAccuracy = 0.2;
const mostSteps = 3000;

async function imitate(policy: DecoderPolicy, problems: readonly Exercise[]): Promise<void> {
  const columns = sequenceColumns(
    problems.map(({ prompt, answer, lesson = answer }) => ({
      promptTokens: policy.encode(prompt),
      tokens: [...policy.encode(lesson), ...policy.endTokens],
    })),
  );
  const perRow = tf.zeros([problems.length]);
  const rollouts = {
    ...columns,
    rewards: perRow,
    groupIds: perRow,
    oldLogProbs: tf.zerosLike(columns.mask),
  };
  const { batches } = await prepare(likelihood, rollouts);
  await policy.accumulate(likelihood, batches, { temperature: 1 });
  await policy.step(update);
  tf.dispose([rollouts, batches]);
}

/**
 * Imitates `lessons` until the policy gets a fifth of `probes` right, which leaves the rest for RL
 * whatever the seed. The result becomes the reference policy. Gives the number of steps.
 */
export async function warmUp(
  policy: DecoderPolicy,
  { reward, maxNewTokens, lessonSteps }: Task,
  { lessons, probes }: Record<'lessons' | 'probes', readonly Exercise[]>,
): Promise<number> {
  let steps = 0;
  while (steps < (lessonSteps ?? mostSteps)) {
    const first = (steps++ * batchSize) % lessons.length;
    await imitate(policy, lessons.slice(first, first + batchSize));
    if (lessonSteps !== undefined || steps % stepsPerProbe !== 0) continue;
    const { accuracy } = await evaluate({
      policy,
      data: probes,
      rewards: reward,
      maxNewTokens,
    });
    if (accuracy >= enoughAccuracy) break;
  }
  policy.resetReference();
  return steps;
}
