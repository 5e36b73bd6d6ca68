import type { Completion, Policy, SampleSettings } from '@polopt/core';

import type { Problem } from './problems.js';
import { judge, type NamedReward, type Verdict } from './rewards.js';

/** One response to draw. Those of one `group` are compared with each other. */
export type Attempt = Problem & { readonly seed: number; readonly group: number };

/** A response and how it scored. `text` is for the rewards and the log; the loss gets the ids. */
export type Sample = Attempt & Completion & Verdict & { readonly text: string };

/** Samples a response for each attempt and scores it. */
export async function sampleAndJudge(
  { policy, rewards }: { policy: Policy; rewards: readonly NamedReward[] },
  attempts: readonly Attempt[],
  { maxNewTokens, temperature, rewardTimeout }: SampleSettings & { rewardTimeout: number },
): Promise<Sample[]> {
  const completions = await policy.sample(
    attempts.map(({ promptTokens, seed }) => ({ prompt: promptTokens, seed })),
    { maxNewTokens, temperature },
  );
  return Promise.all(
    completions.map(async (completion, i) => {
      const attempt = attempts[i] as Attempt;
      const { example } = attempt;
      const { tokens, truncated } = completion;
      const text = policy.decode(tokens);
      const input = { ...example, completion: text, tokens: [...tokens], truncated, example };
      return {
        ...attempt,
        ...completion,
        ...(await judge(rewards, input, rewardTimeout, attempt.unanswered)),
        text,
      };
    }),
  );
}

/** Whether the first reward, which decides accuracy, gave a response 1 or more. */
export const isRight = ({ scores }: Verdict): boolean => (scores[0] ?? 0) >= 1;

/** How many tokens some responses have in all. */
export const tokensIn = (samples: readonly Sample[]): number =>
  samples.reduce((sum, { tokens }) => sum + tokens.length, 0);

/** The mean of the values that are there, or undefined if none is. */
export function meanOf(
  values: readonly (number | boolean | null | undefined)[],
): number | undefined {
  const present = values.filter((value) => value !== null && value !== undefined).map(Number);
  return present.length > 0 ? present.reduce((a, b) => a + b) / present.length : undefined;
}

/** Statistics of one step's responses. Names are TRL's where it has one. */
export function sampleMetrics(
  samples: readonly Sample[],
  rewards: readonly NamedReward[],
): Record<string, number | undefined> {
  const lengths = samples.map(({ tokens }) => tokens.length);
  const perReward = rewards.map(({ name }, i): [string, number | undefined] => [
    `rewards/${name}/mean`,
    meanOf(samples.map(({ scores }) => scores[i])),
  ]);
  return {
    // The mean surprise of sampled tokens estimates the entropy where the sampler does not report it.
    entropy: meanOf(samples.flatMap((each) => each.entropies ?? each.logProbs.map((x) => -x))),
    'completions/mean_length': meanOf(lengths),
    'completions/max_length': lengths.reduce((a, b) => Math.max(a, b)),
    'completions/clipped_ratio': meanOf(samples.map(({ truncated }) => truncated)),
    'completions/well_formed': meanOf(samples.map(({ wellFormed }) => wellFormed)),
    ...Object.fromEntries(perReward),
  };
}
