/** What the experiments do to make training harder. Held-out accuracy is always measured without them. */
import type { Policy } from '@polopt/core';
import { uniformStream } from '@polopt/core/internal';
import type { Workload } from '@polopt/experiments/internal';
import { DecoderPolicy } from '@polopt/lm/internal';
import { nameRewards } from '@polopt/trainer/internal';
import type * as tf from '@tensorflow/tfjs';
import assert from 'node:assert';

/** Changes the workload of one run. `spare` is a second policy of the same shape. */
export type Disturbance = (workload: Workload, run: { seed: number; spare: Policy }) => Workload;

/** Turns each training reward of 0 or 1 into the other with this probability. */
export const labelNoise =
  (probability: number): Disturbance =>
  (workload, { seed }) => {
    const next = uniformStream(seed);
    const rewards = nameRewards(workload.rewards).map((reward) => ({
      ...reward,
      score: async (input: Parameters<typeof reward.score>[0]): Promise<number> => {
        const flips = input.noisy === true && next() < probability;
        const score = Number(await reward.score(input));
        return flips ? 1 - score : score;
      },
    }));
    return {
      ...workload,
      rewards,
      data: workload.data.map((example) => ({ ...example, noisy: true })),
    };
  };

function copyWeights(from: Policy, to: Policy): void {
  assert(from instanceof DecoderPolicy && to instanceof DecoderPolicy);
  const target = to.model().weights;
  for (const [key, weight] of from.model().weights)
    (target.get(key) as tf.Variable).assign(weight as tf.Tensor);
}

/** Samples from a copy of the policy that is brought up to date once in `lag` rollout batches. */
export const staleSampler =
  (lag: number): Disturbance =>
  (workload, { spare }) => {
    let sampled = 0;
    const overrides: Pick<Policy, 'samplerMatchesScore' | 'sample'> = {
      samplerMatchesScore: false,
      sample: (requests, settings) => {
        if (settings.temperature === 0) return workload.policy.sample(requests, settings);
        if (sampled++ % lag === 0) copyWeights(workload.policy, spare);
        return spare.sample(requests, settings);
      },
    };
    const policy = new Proxy(workload.policy, {
      get: (live, key) => {
        const value: unknown = Reflect.get(key in overrides ? overrides : live, key);
        return typeof value === 'function' ? (value.bind(live) as unknown) : value;
      },
    });
    // Samples for pass@k would come from the copy.
    return { ...workload, policy, passAtK: undefined };
  };
