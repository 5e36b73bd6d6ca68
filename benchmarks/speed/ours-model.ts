/** polopt's side of each job on the real model. */
import * as tf from '@tensorflow/tfjs';
import { grpo, pipe, prepare, tokenMean } from '@polopt/algorithms';
import { loadPolicy, type LocalPolicy } from '@polopt/lm';
import {
  collect,
  learn,
  nameRewards,
  sequenceColumns,
  settingsSchema,
  startingProgress,
  updateAt,
} from '@polopt/trainer/internal';
import { join } from 'node:path';

import type { Job } from './ours.js';
import type { Load } from './protocol.js';

/** With no end token, both sides draw the same number of tokens. */
async function loadEndless(model: string): Promise<LocalPolicy> {
  return Object.assign(await loadPolicy(model), { endTokens: [] });
}

export async function decodeJob({ job }: Load): Promise<Job> {
  const policy = await loadEndless(job.model);
  const prompts = job.prompts.map((prompt) => policy.encode(prompt));
  let seed = 0;
  const requests = (copies: number): { prompt: number[]; seed: number }[] =>
    prompts.flatMap((prompt) => Array.from({ length: copies }, () => ({ prompt, seed: seed++ })));
  return {
    run: () =>
      policy.sample(requests(job.groupSize), { maxNewTokens: job.newTokens, temperature: 1 }),
    check: async () =>
      (await policy.sample(requests(job.groupSize), { maxNewTokens: 8, temperature: 0 })).map(
        ({ tokens }) => tokens,
      ),
  };
}

export async function trainingJob({ job, folder }: Load): Promise<Job> {
  const policy = await loadEndless(job.model);
  // The peer starts from this adapter.
  await policy.exportModel(join(folder, 'adapter'));
  const algorithm = pipe(grpo({ beta: 0, epsilon: 1e-4 }), tokenMean());
  const problems = job.prompts.map((prompt) => ({
    example: { prompt },
    promptTokens: policy.encode(prompt),
  }));
  const { groupSize, newTokens: maxNewTokens } = job;
  const settings = settingsSchema.parse({
    promptsPerStep: problems.length,
    groupSize,
    maxNewTokens,
    learningRate: 1e-5,
  });
  const rewards = nameRewards(({ completion }: { completion: string }) => completion.length / 100);
  const problemAt = (position: number): (typeof problems)[number] =>
    problems[position % problems.length] as (typeof problems)[number];
  const training = { policy, algorithm, rewards, settings, problemAt };
  let progress = startingProgress;

  return {
    run: async () =>
      ({ progress } = await learn(training, progress, await collect(training, progress))),
    // The two samplers draw other tokens, so the check is on given ones: each prompt answered twice, by
    // its last tokens and by its first, with advantages of 1 and −1.
    async check() {
      const rows = problems.flatMap(({ promptTokens }) =>
        [promptTokens.slice(-24), promptTokens.slice(0, 24)].map((tokens) => ({
          promptTokens,
          tokens,
        })),
      );
      const columns = sequenceColumns(rows);
      const scores = await policy.score(columns, { temperature: 1 });
      const given = {
        ...columns,
        oldLogProbs: scores.logProbs,
        rewards: tf.tensor(rows.map((_, row) => (-1) ** row)),
        groupIds: tf.zeros([rows.length]),
      };
      const { batches } = await prepare(grpo({ beta: 0, scale: 'none' }), given);
      await policy.accumulate(algorithm, batches, { temperature: 1 });
      const logProbs = await scores.logProbs.data();
      tf.dispose([given, scores, batches]);
      const { gradNorm } = await policy.step({ ...updateAt(1, settings), learningRate: 0 });
      return [logProbs, [gradNorm]];
    },
  };
}
