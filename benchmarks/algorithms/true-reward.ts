/** Follows a run's true reward from step to step, with no sampling noise. */
import { scoped } from '@polopt/core/internal';
import type { Workload } from '@polopt/experiments/internal';
import { DecoderPolicy } from '@polopt/lm/internal';
import type { TrainOptions } from '@polopt/trainer';
import { sequenceColumns } from '@polopt/trainer/internal';
import { mean, sum } from 'd3-array';
import assert from 'node:assert';

/** The chance that a sampled response is exactly the answer, averaged over the held-out prompts. */
function trueReward({
  policy,
  evalData = [],
}: Pick<Workload, 'policy' | 'evalData'>): Promise<number> {
  assert(policy instanceof DecoderPolicy);
  const rows = evalData.map(({ prompt, answer }) => ({
    promptTokens: policy.encode(prompt),
    tokens: [...policy.encode(String(answer)), ...policy.endTokens],
  }));
  return scoped(async (own) => {
    const { logProbs } = own(await policy.score(own(sequenceColumns(rows)), { temperature: 1 }));
    return mean((await logProbs.array()) as number[][], (row) => Math.exp(sum(row))) ?? NaN;
  });
}

/** An `onEvent` that adds the true reward to `trace` after each step. */
export const tracing =
  (workload: Pick<Workload, 'policy' | 'evalData'>, trace: number[]): TrainOptions['onEvent'] =>
  async ({ type }) => {
    if (type === 'step') trace.push(await trueReward(workload));
  };
