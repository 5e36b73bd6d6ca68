import type { Completion, EncodedReply, Policy, Sampler, SampleSettings } from '@polopt/core';
import { beforeStop, cutAtStop } from '@polopt/core/internal';

import type { Cell } from '../columns/values.js';
import type { Episodes } from '../episodes/environment.js';
import { playEpisodes } from '../episodes/play.js';
import type { Episode } from '../episodes/transcript.js';
import { opensReasoning } from '../rewards/reasoning.js';
import type { Attempt } from './problems.js';
import type { NamedReward, RewardInput } from '../rewards/rewards.js';
import { judge, type Verdict } from '../rewards/verdicts.js';

type Response = Completion & Partial<Episode>;

/** A response and how it scored. `text` is for the rewards and the log; the loss gets the ids. */
export type Sample = Attempt &
  Response &
  Verdict & {
    readonly text: string;
    /** The columns that were supplied for it, and any second reply to learn. */
    readonly cells?: Readonly<Record<string, Cell>>;
    readonly target?: EncodedReply;
  };

/** What it takes to get a scored response to a prompt. */
export type Judged = {
  readonly policy: Policy;
  readonly rewards: readonly NamedReward[];
  readonly episodes?: Episodes;
};

/** Those of a response's per-token values that belong to tokens the model wrote. */
const ofOwnTokens = ({ written }: Response, values: readonly number[]): number[] =>
  values.filter((_, i) => written?.[i] ?? true);

/** A response as the rewards see it. */
export function rewardInput(
  policy: Policy,
  response: Attempt & Response & { text: string },
): RewardInput {
  const { example, text, truncated, turns, promptTokens } = response;
  const startsInReasoning = opensReasoning(policy.decode(promptTokens.slice(-8)));
  return {
    ...example,
    completion: text,
    tokens: ofOwnTokens(response, response.tokens),
    truncated,
    example,
    ...(turns && { turns }),
    ...(startsInReasoning && { startsInReasoning }),
  };
}

/** Samples a response, or plays an episode, for each attempt and scores it. */
export async function sampleAndJudge(
  { policy, rewards, episodes }: Judged,
  attempts: readonly Attempt[],
  settings: SampleSettings & { rewardTimeout: number },
  source: Pick<Sampler, 'sample'> = policy,
): Promise<Sample[]> {
  const { maxNewTokens, temperature, stop, topK, topP, rewardTimeout } = settings;
  const decoding = {
    maxNewTokens,
    temperature,
    ...(stop && { stop }),
    ...(topK && { topK }),
    ...(topP && { topP }),
  };
  // A policy of the user's own need not know stop texts.
  const sampler: typeof source = {
    sample: async (...request) =>
      (await source.sample(...request)).map((each) =>
        cutAtStop(each, stop, (ids) => policy.decode(ids)),
      ),
  };
  const responses: Response[] = episodes
    ? await playEpisodes({ policy, episodes }, sampler, attempts, decoding)
    : await sampler.sample(
        attempts.map(({ promptTokens, seed }) => ({ prompt: promptTokens, seed })),
        decoding,
      );
  const drawn = responses.map((response, i) => ({
    ...(attempts[i] as Attempt),
    ...response,
    text: response.turns?.at(-1)?.response ?? beforeStop(policy.decode(response.tokens), stop),
  }));
  const inputs = drawn.map((response) => rewardInput(policy, response));
  const unscored = drawn.map(({ failure, unanswered }) => failure !== undefined || unanswered);
  const verdicts = await judge(rewards, inputs, rewardTimeout, unscored);
  return drawn.map((response, i) => ({
    ...response,
    ...(verdicts[i] as Verdict),
  }));
}

/** Whether the first reward, which decides accuracy, gave a response 1 or more. */
export const isRight = ({ scores }: Verdict): boolean => (scores[0] ?? 0) >= 1;

/** How many tokens the model wrote in a response. */
export const lengthOf = (sample: Sample): number => ofOwnTokens(sample, sample.tokens).length;

/** How many tokens the model wrote in some responses in all. */
export const tokensIn = (samples: readonly Sample[]): number =>
  samples.reduce((sum, sample) => sum + lengthOf(sample), 0);

/** The mean entropy at sampled tokens. Where the sampler reports none, their surprise estimates it. */
export const meanEntropy = (samples: readonly Sample[]): number | undefined =>
  meanOf(
    samples.flatMap((each) => ofOwnTokens(each, each.entropies ?? each.logProbs.map((x) => -x))),
  );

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
  const lengths = samples.map(lengthOf);
  const perReward = rewards.map(({ name }, i): [string, number | undefined] => [
    `rewards/${name}/mean`,
    meanOf(samples.map(({ scores }) => scores[i])),
  ]);
  return {
    entropy: meanEntropy(samples),
    'completions/mean_length': meanOf(lengths),
    'completions/max_length': lengths.reduce((a, b) => Math.max(a, b)),
    'completions/clipped_ratio': meanOf(samples.map(({ truncated }) => truncated)),
    'completions/well_formed': meanOf(samples.map(({ wellFormed }) => wellFormed)),
    ...(samples[0]?.turns && {
      'episodes/mean_turns': meanOf(samples.map(({ turns }) => turns?.length)),
      'episodes/failed': meanOf(samples.map(({ failure }) => failure !== undefined)),
    }),
    ...Object.fromEntries(perReward),
  };
}
