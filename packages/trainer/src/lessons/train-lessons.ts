/** Supervised fine-tuning and DPO: the one training loop, on replies that the data gives. */
import { type Algorithm, defineRecipe, defineStep, meanOver, withoutGradient } from '@polopt/core';
import { parse } from '@polopt/core/internal';
import { dpo, type DpoOptions } from '@polopt/preference';
import * as tf from '@tensorflow/tfjs';
import { z } from 'zod';

import { type Job, orderProblems } from '../job.js';
import { limits } from '../limits.js';
import type { Example } from '../prompts/example.js';
import { checkWatching, identityOf, runPlan, type RunOptions, runSchema } from '../run.js';
import type { Summary } from '../run-folder/summary.js';
import { adviseOnTools, mapExamples, type Problem } from '../sampling/problems.js';
import { settingsSchema } from '../settings.js';
import { demonstrationIn, type Lesson, preferenceIn, toLesson } from './replies.js';
import { testLessons } from './test-lessons.js';

const shared = settingsSchema.pick({
  seed: true,
  learningRate: true,
  warmupSteps: true,
  decay: true,
  weightDecay: true,
  adamBeta1: true,
  adamBeta2: true,
  adamEpsilon: true,
  maxGradNorm: true,
  microBatchTokens: true,
  evalPoints: true,
  keepBest: true,
  patience: true,
  tensorboard: true,
  checkpointEvery: true,
});

/** The numbers that shape a supervised run. */
export const lessonSchema = z.strictObject({
  /** Passes over the data. Default 1. */
  epochs: z
    .number()
    .positive()
    .optional()
    .describe('how many passes to make over the data (default: 1)'),
  /** The number of updates, in place of `epochs`. */
  steps: z
    .int()
    .positive()
    .optional()
    .describe('how many updates to make, in place of a number of passes'),
  batchSize: z
    .int()
    .positive()
    .max(limits.batchResponses / 2)
    .default(8)
    .describe('how many examples go into one update'),
  ...shared.shape,
});

/** The argument of {@link trainSft}. */
export type SftOptions = z.input<typeof lessonSchema> & RunOptions;

/** The argument of {@link trainDpo}. `beta`, `form` and the rest are those of `dpo`. */
export type TrainDpoOptions = SftOptions & DpoOptions;

/** The negative log-likelihood of the replies, per token. */
const likelihood = (): Algorithm =>
  defineRecipe('sft', [
    defineStep({
      name: 'sft',
      surrogate: ({ mask }, { logProbs }) => ({
        loss: tf.neg(logProbs),
        // Such a token is certainly the likeliest, which its log-prob alone can tell.
        metrics: withoutGradient(() => ({
          'sft/accuracy': meanOver(tf.greater(logProbs, -Math.LN2), mask),
        })),
      }),
    }),
  ]);

async function trainOn(
  owner: string,
  algorithm: Algorithm<string, string>,
  lessonIn: (example: Example, place: string) => Lesson,
  options: SftOptions,
): Promise<Summary> {
  const schema = lessonSchema
    .extend(runSchema.shape)
    .refine(({ epochs, steps }) => !(epochs && steps), 'Give `epochs` or `steps`, but not both');
  const { epochs = 1, steps, batchSize, ...checked } = parse(owner, schema, options);
  const { policy, data, evalData } = options;
  const read = (label: string, examples: readonly Example[]): Problem[] =>
    mapExamples(label, examples, (example, place) =>
      toLesson(policy, example, place, lessonIn(example, place)),
    );
  const problems = read('The training data', data);
  const heldOut = evalData && read('The held-out data', evalData);

  const promptsPerStep = Math.min(batchSize, problems.length);
  const settings = settingsSchema.parse({
    ...z.object(shared.shape).parse(checked),
    steps: steps ?? Math.ceil((epochs * problems.length) / promptsPerStep),
    promptsPerStep,
    groupSize: problems[0]?.replies?.length,
    logCompletions: 0,
  });
  checkWatching(settings, options);
  const problemAt = orderProblems(problems, settings.seed);
  const job: Job = { policy, algorithm, settings, problemAt, rewards: [], supervised: true };
  const test =
    heldOut &&
    ((signal?: AbortSignal) => testLessons(job, heldOut, `${algorithm.name}/accuracy`, signal));
  return runPlan(
    {
      job,
      test,
      warnings: adviseOnTools(policy, problems),
      identity: { ...identityOf(job, options), supervised: true },
    },
    options,
  );
}

/**
 * Supervised fine-tuning. An example has a `prompt` and a `completion`, or its prompt is a whole
 * conversation, of which the assistant's messages are learned. An `answer` will do for a completion.
 * The loss is the mean negative log-likelihood of those tokens, the end token included.
 *
 * The run folder, resuming and the events are those of {@link train}.
 */
export const trainSft = (options: SftOptions): Promise<Summary> =>
  trainOn('trainSft', likelihood(), demonstrationIn, options);

/**
 * DPO on examples with a `prompt`, a `chosen` reply and a `rejected` one, each as text or messages.
 * The reference is the policy as it was loaded. The learning rate defaults to 5e-5.
 *
 * The run folder, resuming and the events are those of {@link train}.
 */
export async function trainDpo(options: TrainDpoOptions): Promise<Summary> {
  const { beta, form, labelSmoothing, perToken, divergence, tailWeight, tau, ...rest } = options;
  const algorithm = dpo({ beta, form, labelSmoothing, perToken, divergence, tailWeight, tau });
  const { learningRate = 5e-5 } = rest;
  return trainOn('trainDpo', algorithm, preferenceIn, { ...rest, learningRate });
}
