/** The first half of a step: sampling, scoring and preparing. It changes nothing. */
import * as tf from '@tensorflow/tfjs';
import {
  concatRollouts,
  prepare,
  type Prepared,
  type Rollouts,
  type Sequences,
} from '@polopt/core';
import { deriveSeed, takeRows } from '@polopt/core/internal';

import { type Job, streams } from './job.js';
import { reads, toRollouts } from './rollouts.js';
import type { Progress } from './run-folder/checkpoints.js';
import { type Attempt, type Sample, sampleAndJudge, tokensIn } from './samples.js';

/** What a step trains on. The caller owns `batches`. */
export type Collected = Prepared<Sequences> & {
  /** Every response that was drawn, whether or not it is trained on. */
  samples: Sample[];
  /** Their tokens, and those of any greedy responses. */
  sampledTokens: number;
  /** How many rounds of sampling followed the first, and how many groups are missing even so. */
  refills: number;
  missingGroups: number;
  startedAt: number;
};

/** `promptIds` counts the step's prompts from 0. Unlike `groupIds`, `prepare` leaves it alone. */
type Drawn = Rollouts & Sequences & { promptIds: tf.Tensor };
type Round = { samples: Sample[]; rollouts: Drawn; sampledTokens: number };

/** Samples groups for `count` prompts. The first is the step's `first`, and the step starts at `position`. */
async function sampleRound(
  job: Job,
  position: number,
  first: number,
  count: number,
): Promise<Round> {
  const { settings, problemAt, algorithm } = job;
  const attempts = Array.from({ length: count * settings.groupSize }, (_, row): Attempt => {
    const group = first + Math.floor(row / settings.groupSize);
    const path = [streams.sampling, position + group, row % settings.groupSize];
    return { ...problemAt(position + group), group, seed: deriveSeed(settings.seed, ...path) };
  });
  const samples = await sampleAndJudge(job, attempts, settings);
  const prompts = attempts.filter((_, row) => row % settings.groupSize === 0);
  const greedy = reads(algorithm, 'greedyRewards')
    ? await sampleAndJudge(job, prompts, { ...settings, temperature: 0 })
    : [];
  const rollouts = await toRollouts({ samples, greedy }, job, settings.temperature);
  return {
    samples,
    rollouts: { ...rollouts, promptIds: tf.clone(rollouts.groupIds) },
    sampledTokens: tokensIn(samples) + tokensIn(greedy),
  };
}

/** Prepares the first `rows` rows of all rounds, and says which prompts the algorithm selected. */
async function prepareRounds(
  { algorithm }: Job,
  { state }: Progress,
  rounds: readonly Round[],
  rows?: number,
): Promise<Prepared<Sequences> & { selected: number[] }> {
  const rollouts = tf.tidy(() => {
    const all = concatRollouts(rounds.map((round) => round.rollouts));
    return rows === undefined ? all : (takeRows(all, [...Array(rows).keys()]) as Drawn);
  });
  const prepared = await prepare(algorithm, rollouts, state).finally(() => tf.dispose(rollouts));
  const ids = await prepared.batches.find(({ kind }) => kind === 'fresh')?.promptIds.data();
  return { ...prepared, selected: [...new Set(ids)] };
}

/**
 * Samples, scores and prepares the next rollout batch. Where a step asks for it, more prompts are
 * sampled until `promptsPerStep` groups are selected, and any beyond that are left out.
 */
export async function collect(job: Job, progress: Progress): Promise<Collected> {
  const startedAt = performance.now();
  const { promptsPerStep, groupSize, maxRefills } = job.settings;
  const wanted = job.algorithm.steps.some((step) => step.refill) ? promptsPerStep : 0;
  const rounds: Round[] = [];
  try {
    for (let [drawn, count] = [0, promptsPerStep]; ;) {
      rounds.push(await sampleRound(job, progress.position, drawn, count));
      drawn += count;
      let { selected, ...prepared } = await prepareRounds(job, progress, rounds);
      const missing = wanted - selected.length;
      if (missing > 0 && rounds.length <= maxRefills) {
        tf.dispose(prepared.batches);
        // As many as the share selected so far suggests, and half as many again to end in one round.
        count = Math.min(promptsPerStep, Math.ceil((1.5 * missing * drawn) / selected.length));
        continue;
      }
      const surplus = selected[promptsPerStep];
      if (surplus !== undefined) {
        tf.dispose(prepared.batches);
        ({ selected, ...prepared } = await prepareRounds(
          job,
          progress,
          rounds,
          surplus * groupSize,
        ));
      }
      return {
        ...prepared,
        samples: rounds.flatMap((round) => round.samples),
        sampledTokens: rounds.reduce((sum, round) => sum + round.sampledTokens, 0),
        refills: rounds.length - 1,
        missingGroups: Math.max(missing, 0),
        startedAt,
      };
    }
  } finally {
    tf.dispose(rounds.map((round) => round.rollouts));
  }
}
