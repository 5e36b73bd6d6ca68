import {
  type Algorithm,
  type Curriculum,
  type Policy,
  PoloptError,
  type Setup,
} from '@polopt/core';
import { deriveSeed } from '@polopt/core/internal';

import type { Supply } from './columns/plan.js';
import { limits, thousands } from './limits.js';
import type { Episodes } from './episodes/environment.js';
import { type Problem, problemStream } from './sampling/problems.js';
import type { NamedReward } from './rewards/rewards.js';
import type { Settings } from './settings.js';

/** A curriculum, and the problems that it chooses from. */
export type Course = { readonly curriculum: Curriculum; readonly problems: readonly Problem[] };

/** What stays fixed through a run. */
export type Job = {
  readonly policy: Policy;
  readonly algorithm: Algorithm<string, string>;
  readonly rewards: readonly NamedReward[];
  readonly settings: Settings;
  readonly problemAt: (position: number) => Problem;
  /** If there is one, it chooses the prompts in place of `problemAt`. */
  readonly course?: Course;
  /** If there are any, each response is an episode of several turns. */
  readonly episodes?: Episodes;
  /** Who supplies further columns. */
  readonly supply?: Supply;
  /** If a step reads `scoreLogProbs`, the ids of the scores in each way that they may be spelt. */
  readonly scoreTokens?: readonly number[][];
  /** Whether the problems bring their replies, so that nothing is sampled. */
  readonly supervised?: boolean;
};

/** The run's independent streams of random numbers. Stored runs depend on these values. */
export const streams = {
  order: 0,
  sampling: 1,
  miniBatches: 2,
  curriculum: 3,
  measuring: 4,
  environment: 5,
  heldOut: 6,
  secondTry: 7,
};

/** The training problems in the run's order. */
export const orderProblems = (problems: readonly Problem[], seed: number): Job['problemAt'] =>
  problemStream(problems, deriveSeed(seed, streams.order));

/** The run as an algorithm's steps need to know it, to say whether they can have an effect. */
export function setupOf({ policy, settings, episodes, course }: Job): Setup {
  const { steps, promptsPerStep, groupSize, epochs, miniBatchSize = Infinity } = settings;
  const groupsPerUpdate = Math.max(1, Math.floor(miniBatchSize / groupSize));
  return {
    updatesPerBatch: epochs * Math.max(1, Math.ceil(promptsPerStep / groupsPerUpdate)),
    rolloutBatches: settings.tokenBudget ? undefined : steps,
    maxNewTokens: episodes
      ? Math.min(episodes.maxEpisodeTokens, episodes.maxTurns * settings.maxNewTokens)
      : settings.maxNewTokens,
    sameEngine:
      policy.samplerMatchesScore &&
      policy.precision !== 'bf16' &&
      settings.maxStaleness === 0 &&
      !course?.curriculum.secondTry,
  };
}

/** Refuses groups of one for an algorithm that would then have nothing to compare. */
export function checkGroupSize({ steps }: Algorithm<string, string>, groupSize: number): void {
  const comparing = steps.find((step) => step.refill ?? (step.estimate && !step.needsNoGroups));
  if (groupSize > 1 || !comparing) return;
  throw new PoloptError(
    'INVALID_OPTION',
    `A group needs at least 2 responses for "${comparing.name}" to compare. Raise \`groupSize\`, or use ppo, reinforcePlusPlus or remax.`,
  );
}

/** Refuses a rollout batch too large to hold. Each of its rows is padded to the longest. */
export function checkBatchSize(
  { promptsPerStep, groupSize, maxNewTokens }: Settings,
  problems: readonly Problem[],
  episodes?: Episodes,
): void {
  const responses = promptsPerStep * groupSize;
  const longest = problems.reduce((most, each) => Math.max(most, each.promptTokens.length), 0);
  const tokens = responses * (longest + (episodes?.maxEpisodeTokens ?? maxNewTokens));
  const batch = `A step of ${promptsPerStep} prompts with ${groupSize} responses each`;
  if (responses > limits.batchResponses) {
    throw new PoloptError(
      'INVALID_OPTION',
      `${batch} passes the limit of ${thousands(limits.batchResponses)} responses. Lower \`promptsPerStep\` or \`groupSize\`.`,
    );
  }
  if (tokens > limits.batchTokens) {
    throw new PoloptError(
      'INVALID_OPTION',
      `${batch} could hold ${thousands(tokens)} tokens, and the limit is ${thousands(limits.batchTokens)}. Lower \`promptsPerStep\`, \`groupSize\` or ${episodes ? '`maxEpisodeTokens`' : '`maxNewTokens`'}, or shorten the longest prompt (${longest} tokens).`,
    );
  }
}
