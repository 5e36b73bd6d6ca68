/** Draws the groups of responses that a step trains on. */
import type { Sampler } from '@polopt/core';
import { deriveSeed } from '@polopt/core/internal';

import { type Job, streams } from '../job.js';
import type { Problem } from './problems.js';
import { reads } from '../columns/plan.js';
import type { Attempt } from './problems.js';
import { type Sample, sampleAndJudge } from './samples.js';
import { viewFor } from './views.js';

/** The responses to one prompt, with a greedy one if the algorithm wants it. */
export type Group = {
  readonly samples: readonly Sample[];
  readonly greedy: readonly Sample[];
  /** How many steps the policy has been trained since it sampled them. */
  readonly staleness: number;
  /** If these are a second try, how many tokens the first took. */
  readonly firstTryTokens?: number;
};

/** Gives a group for each problem. The first problem is the run's `position`. */
export type Draw = (position: number, problems: readonly Problem[]) => Promise<Group[]>;

/** A problem's given replies as its group. Their rewards only rank them, and no loss on them reads old log-probs. */
export const givenSamples = (problem: Problem, group: number): Sample[] =>
  (problem.replies ?? []).map((reply, rank) => ({
    ...problem,
    ...reply,
    ...{ group, seed: 0, text: '', truncated: false, reward: -rank, scores: [] },
    logProbs: reply.tokens.map(() => 0),
  }));

/** Draws with the policy as it is now, or with a sampler of it. A group's seeds come from its position. */
export const drawWith =
  (job: Job, sampler: Pick<Sampler, 'sample'> = job.policy, stream = streams.sampling): Draw =>
  async (position, problems) => {
    const { settings, algorithm } = job;
    if (job.supervised)
      return problems.map((problem, group) => ({
        samples: givenSamples(problem, group),
        greedy: [],
        staleness: 0,
      }));
    const { seed, groupSize } = settings;
    const attempts = problems.flatMap((problem, group) =>
      Array.from({ length: groupSize }, (_, row): Attempt => ({
        ...viewFor(problem, row),
        group,
        seed: deriveSeed(seed, stream, position + group, row),
        groupSeed: deriveSeed(seed, streams.environment, position + group),
      })),
    );
    const samples = await sampleAndJudge(job, attempts, settings, sampler);
    const prompts = attempts.filter((_, row) => row % groupSize === 0);
    const greedy = reads(algorithm, 'greedyRewards')
      ? await sampleAndJudge(job, prompts, { ...settings, temperature: 0 }, sampler)
      : [];
    return problems.map((_, group) => ({
      samples: samples.slice(group * groupSize, (group + 1) * groupSize),
      greedy: greedy.slice(group, group + 1),
      staleness: 0,
    }));
  };
