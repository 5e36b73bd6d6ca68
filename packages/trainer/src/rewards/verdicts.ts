/** Calls the rewards on responses, and checks what they return. */
import { PoloptError } from '@polopt/core';
import { chunksOf, show } from '@polopt/core/internal';
import { z } from 'zod';

import { copyOf, places } from '../prompts/example.js';
import { Calls } from './calls.js';
import { describeThrow, type NamedReward, quote, type RewardInput } from './rewards.js';

/** How a response scored. */
export type Verdict = {
  /** The weighted sum of the scores that are not null, or null if all are. */
  reward: number | null;
  /** Each reward's own score, in order. */
  scores: (number | null)[];
  /** Whether the first reward that can tell finds the response well formed. */
  wellFormed?: boolean;
  /** The answer that the first reward that can tell finds in the response. */
  givenAnswer?: string | number | null;
};

/** One of a reward's functions: how a message names it, and what it may return. */
export type Duty<Result> = { title: string; rule: string; result: z.ZodType<Result> };

type Work<Input> = (inputs: Input[], call: { signal: AbortSignal }) => unknown;

const scoring: Duty<number | null> = {
  title: 'The reward',
  rule: 'a finite number, or null when it cannot judge',
  result: z.union([
    z.number().refine((score) => Number.isFinite(Math.fround(score))),
    z.boolean().transform(Number),
    z.null(),
  ]),
};
const judgingForm: Duty<boolean> = {
  title: 'isWellFormed of the reward',
  rule: 'true or false',
  result: z.boolean(),
};

const parsing: Duty<string | number | null> = {
  title: 'answerOf of the reward',
  rule: 'text, a number, or null when there is no answer',
  result: z.union([z.string(), z.number(), z.null()]),
};

/** The error for a function that did `what` with some responses. */
function fault(
  title: string,
  { name }: NamedReward,
  what: string,
  inputs: readonly RewardInput[],
  advice: string,
  cause?: unknown,
): PoloptError {
  const input = inputs[0] as RewardInput;
  const place = places.get(input.example);
  const batch = inputs.length > 1 ? `a batch of ${inputs.length} that starts with ` : '';
  return new PoloptError(
    'REWARD_FAILED',
    `${title} "${name}" ${what}, for ${batch}the prompt ${quote(input)}${place ? ` (${place})` : ''} and the response ${show(input.completion)}. ${advice}`,
    { cause },
  );
}

/** One call of a reward's function, with copies of some inputs. `work` gives a list of as many results. */
async function call<Input extends RewardInput, Result>(
  calls: Calls,
  { title, rule, result }: Duty<Result>,
  reward: NamedReward,
  work: Work<Input>,
  inputs: readonly Input[],
): Promise<Result[]> {
  const values = await calls.make(
    reward,
    (signal) =>
      work(
        inputs.map((input) => copyOf(input)),
        { signal },
      ),
    (cause, tries) => {
      const when = tries > 1 ? ` on try ${tries}` : '';
      // Our own errors already say what to do.
      return cause instanceof PoloptError
        ? fault(title, reward, `failed${when}`, inputs, cause.message, cause)
        : fault(
            title,
            reward,
            describeThrow(cause) + when,
            inputs,
            `It must return ${rule}.`,
            cause,
          );
    },
  );
  const refuse = (value: unknown, some: readonly RewardInput[], wanted: string): never =>
    calls.fail(fault(title, reward, `returned ${show(value)}`, some, `It must return ${wanted}.`));
  if (!Array.isArray(values) || values.length !== inputs.length) {
    return refuse(values, inputs, `a list of ${inputs.length}, with one result for each response`);
  }
  return inputs.map((input, i) => {
    const checked = result.safeParse(values[i]);
    return checked.success ? checked.data : refuse(values[i], [input], rule);
  });
}

/** A function of one response, as one of a batch of one. */
export const singly =
  <Input>(work: (input: Input) => unknown): Work<Input> =>
  async ([input]): Promise<unknown[]> => [await work(input as Input)];

/** The result of one of a reward's functions for each input, in calls of up to `size` inputs. */
export async function askAll<Input extends RewardInput, Result>(
  calls: Calls,
  duty: Duty<Result>,
  reward: NamedReward,
  work: Work<Input>,
  inputs: readonly Input[],
  size = 1,
): Promise<Map<Input, Result | undefined>> {
  const batches = chunksOf(inputs.length, Math.min(size, Math.max(1, inputs.length))).map(
    ([first, count]) => call(calls, duty, reward, work, inputs.slice(first, first + count)),
  );
  const results = (await Promise.all(batches)).flat();
  return new Map(inputs.map((input, i) => [input, results[i] as Result]));
}

/** Scores responses with every reward, apart from those that are `unscored`. `timeout` is in seconds. */
export async function judge(
  rewards: readonly NamedReward[],
  inputs: readonly RewardInput[],
  timeout: number,
  unscored: readonly (boolean | undefined)[] = [],
): Promise<Verdict[]> {
  const calls = new Calls(timeout);
  const askFirst = async <Result>(
    duty: Duty<Result>,
    key: 'isWellFormed' | 'answerOf',
  ): Promise<Map<RewardInput, Result | undefined> | undefined> => {
    const reward = rewards.find((each) => each[key]);
    const work = reward?.[key];
    return reward && work && askAll(calls, duty, reward, singly(work), inputs);
  };

  const scored = inputs.filter((_, i) => !unscored[i]);
  const byReward = await Promise.all(
    rewards.map((reward) => {
      const { score, scoreBatch, batchSize = Infinity } = reward;
      return scoreBatch
        ? askAll(calls, scoring, reward, scoreBatch, scored, batchSize)
        : askAll(calls, scoring, reward, singly(score), scored);
    }),
  );
  const forms = await askFirst(judgingForm, 'isWellFormed');
  const answers = await askFirst(parsing, 'answerOf');
  return inputs.map((input) => {
    const scores = byReward.map((own) => own.get(input) ?? null);
    const weighted = scores.flatMap((score, i) =>
      score === null ? [] : [score * (rewards[i]?.weight ?? 1)],
    );
    return {
      reward: weighted.length > 0 ? weighted.reduce((a, b) => a + b) : null,
      scores,
      wellFormed: forms?.get(input),
      givenAnswer: answers?.get(input),
    };
  });
}
