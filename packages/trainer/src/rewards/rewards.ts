import { PoloptError } from '@polopt/core';
import { callable, messageOf, parse, show } from '@polopt/core/internal';
import { z } from 'zod';

import { type ColumnSource, sourceFields, sourceRule } from '../columns/source.js';
import type { ColumnInput, RewardInput } from './input.js';
import { copyOf, type Example } from '../prompts/example.js';
import { Overdue } from '../time-limit.js';
import { type Pace, paceFields } from './calls.js';

export type { ColumnInput, RewardInput };

/** Scores a response. `true` and `false` count as 1 and 0; `null` means that it cannot judge. */
export type RewardFunction = (
  input: RewardInput,
) => number | boolean | null | Promise<number | boolean | null>;

/** Scores several responses, in their order. `signal` aborts when nothing waits for it any more. */
export type BatchRewardFunction = (
  inputs: readonly RewardInput[],
  call: { readonly signal: AbortSignal },
) => readonly (number | boolean | null)[] | Promise<readonly (number | boolean | null)[]>;

/** A reward function, with what else the trainer can use. */
export type Reward = Pace &
  ColumnSource<ColumnInput> & {
    readonly score: RewardFunction;
    /** If there is one, the trainer calls it in place of `score`, with all that it sampled together. */
    readonly scoreBatch?: BatchRewardFunction;
    /** The most responses in one call of `scoreBatch` or `columnsOfBatch`. By default there is no limit. */
    readonly batchSize?: number;
    /** Stands for what decides its scores, such as a model. A run resumes only under the same. */
    readonly fingerprint?: string;
    /** Frees what it holds. It is for whoever made the reward: the trainer never calls it. */
    readonly dispose?: () => void;
    /** Its name in the log. By default, the function's. */
    readonly name?: string;
    /** Its weight in the sum of rewards. Default 1. */
    readonly weight?: number;
    /** Whether a response has the form of an answer, right or wrong. */
    readonly isWellFormed?: (input: RewardInput) => boolean;
    /** The answer that a response gives, or null if it gives none. Equal ones vote together. */
    readonly answerOf?: (input: RewardInput) => string | number | null;
    /** Says what is wrong with an example that it could never score. Runs before any training. */
    readonly check?: (example: Example) => string | undefined;
    /** Says in plain text how it understands an example's answer, for a person to look over. */
    readonly readAnswer?: (example: Example) => string;
  };

/** One reward or several. The first decides accuracy: a response is right if it scores 1 or more. */
export type Rewards = RewardFunction | Reward | readonly (RewardFunction | Reward)[];

/** A reward with its name and weight settled. */
export type NamedReward = Reward & { readonly name: string; readonly weight: number };

const expectedReward =
  'A reward is a function, or an object with a "score" or "scoreBatch" function';
const rewardSchema = z
  .strictObject(
    {
      ...paceFields,
      ...sourceFields,
      score: callable<RewardFunction>().optional(),
      scoreBatch: callable<BatchRewardFunction>().optional(),
      batchSize: z.int().positive().optional(),
      fingerprint: z.string().optional(),
      dispose: callable<Reward['dispose']>().optional(),
      name: z.string().min(1).optional(),
      weight: z.number().default(1),
      isWellFormed: callable<Reward['isWellFormed']>().optional(),
      answerOf: callable<Reward['answerOf']>().optional(),
      check: callable<Reward['check']>().optional(),
      readAnswer: callable<Reward['readAnswer']>().optional(),
    },
    expectedReward,
  )
  .refine(...sourceRule);

/** A checked reward. One that only scores batches gets a `score` that gives it a batch of one. */
function toReward(owner: string, given: unknown): Reward & { readonly weight: number } {
  const reward = parse(owner, rewardSchema, typeof given === 'function' ? { score: given } : given);
  const { scoreBatch, batchSize } = reward;
  const score =
    reward.score ??
    (scoreBatch &&
      (async (input: RewardInput) =>
        (await scoreBatch([input], { signal: new AbortController().signal }))[0] ?? null));
  if (score && (scoreBatch ?? reward.columnsOfBatch ?? !batchSize)) return { ...reward, score };
  const why = score ? '"batchSize" has no effect without a "scoreBatch" function' : expectedReward;
  throw new PoloptError('INVALID_OPTION', `${owner}: ${why}.`);
}

/**
 * A reward that scores many responses in one call.
 *
 * @example
 * ```ts
 * const brevity = batchReward({
 *   name: 'brevity',
 *   scoreBatch: (inputs) => inputs.map(({ completion }) => -completion.length),
 * });
 * ```
 */
export const batchReward = (
  options: Omit<Reward, 'score'> & { readonly scoreBatch: BatchRewardFunction },
): Reward => toReward('batchReward', options);

/** The rewards as a checked list with distinct names. */
export function nameRewards(
  rewards: unknown,
  owner = 'rewards',
  unnamed = 'reward',
): NamedReward[] {
  const names = new Set<string>();
  const list = parse(owner, z.array(z.unknown()).min(1, 'Give at least one'), [rewards].flat());
  return list.map((given, index) => {
    const reward = toReward(owner, given);
    const own = reward.name ?? reward.score.name.replace(/^(default|score|rewards)?$/, unnamed);
    const name = names.has(own) ? `${own}_${index + 1}` : own;
    names.add(name);
    return { ...reward, name };
  });
}

/** The start of an example's prompt, by which a message points to it. */
export const quote = ({ prompt }: Pick<Example, 'prompt'>): string =>
  show(typeof prompt === 'string' ? prompt : prompt.at(-1)?.content);

/** What a message says of a function that threw. */
export const describeThrow = (cause: unknown): string =>
  cause instanceof Overdue
    ? cause.message
    : `threw ${JSON.stringify(messageOf(cause).slice(0, 500))}`;

/** What a reward's `check` has against an example, if anything. */
export function objectionTo(
  example: Example,
  { name, check }: NamedReward,
  place: string,
): string | undefined {
  const failure = (what: string, cause?: unknown): PoloptError =>
    new PoloptError(
      'REWARD_FAILED',
      `The check of the reward "${name}" ${what}, for ${place}. It must return text that says what is wrong, or nothing, and cannot be async.`,
      { cause },
    );
  let objection: unknown;
  try {
    objection = check?.(copyOf(example)) ?? undefined;
  } catch (cause) {
    throw failure(describeThrow(cause), cause);
  }
  if (objection === undefined || typeof objection === 'string') return objection;
  // Left alone, an async check that rejects would end the process.
  if (objection instanceof Promise) objection.catch(() => undefined);
  throw failure(`returned ${show(objection)}`);
}
