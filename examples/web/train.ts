/** The training loop: a supervised warm start, and then RL. It needs no page, so it runs in Node too. */
import * as tf from '@tensorflow/tfjs';
import { type Algorithm, dapo, defineRecipe, defineStep, drGrpo, grpo, gspo } from 'polopt';
import { miniBatches, pipe, ppo, prepare, type Rollouts, type Sequences } from 'polopt';
import { type BrowserPolicy, createBrowserPolicy } from 'polopt/browser';

import { distinctExercises, type Exercise, maxNewTokens, model, randomBelow } from './task.js';

/** The loop gives a recipe the columns of a reference and of a critic. None of these keeps a state. */
export const recipes = {
  grpo: grpo(),
  dapo: dapo(),
  drGrpo: drGrpo(),
  gspo: pipe(grpo({ beta: 0 }), gspo()),
  ppo: ppo(),
};

/** What the page's controls set. */
export type Settings = {
  recipe: keyof typeof recipes;
  seed: number;
  /** The most supervised steps. They end sooner once a fifth of answers are right. */
  warmSteps: number;
  steps: number;
  /** The prompts in a step of RL. Each gets eight responses. */
  prompts: number;
  /** The held-out prompts to test on, of at most 500. */
  tests: number;
};

/** What the loop tells of its progress. */
export type Progress =
  | { type: 'warm'; step: number; loss: number }
  | { type: 'tested'; when: 'before' | 'after'; accuracy: number }
  | {
      type: 'step';
      step: number;
      reward: number;
      metrics: Record<string, number>;
      responses: Response[];
    };

type Response = Exercise & { text: string; isRight: boolean };
type Row = { promptTokens: readonly number[]; tokens: readonly number[] };

const groupSize = 8;
const temperature = 1;
const adam = { betas: [0.9, 0.99], epsilon: 1e-8, weightDecay: 0, maxGradNorm: 1 } as const;

const exercises = distinctExercises(10_000);
const [heldOut, probes] = [exercises.splice(0, 500), exercises.splice(0, 64)];

const shareRight = (responses: Response[]) =>
  responses.filter(({ isRight }) => isRight).length / responses.length;

/** Rows of token ids as the columns that a policy reads. */
function columnsOf(rows: Row[]): Sequences & { mask: tf.Tensor } {
  const padded = (lists: (readonly number[])[]) => {
    const length = Math.max(...lists.map((list) => list.length));
    const grid = lists.map((list) => Array.from({ length }, (_, t) => list[t] ?? 0));
    return tf.tensor(grid, undefined, 'int32');
  };
  const lengths = (lists: (readonly number[])[]) =>
    tf.tensor(
      lists.map((list) => list.length),
      undefined,
      'int32',
    );
  const [prompts, responses] = [rows.map((row) => row.promptTokens), rows.map((row) => row.tokens)];
  return {
    promptTokens: padded(prompts),
    promptLengths: lengths(prompts),
    responseTokens: padded(responses),
    responseLengths: lengths(responses),
    mask: padded(responses.map((tokens) => tokens.map(() => 1))),
  };
}

/** One response to each exercise: drawn with a seed from `newSeed`, or with none, the likeliest. */
async function answer(policy: BrowserPolicy, asked: Exercise[], newSeed?: () => number) {
  const requests = asked.map(({ prompt }) => ({
    prompt: policy.encode(prompt),
    seed: newSeed?.() ?? 0,
  }));
  const completions = await policy.sample(requests, {
    maxNewTokens,
    temperature: newSeed ? temperature : 0,
  });
  return asked.map((exercise, i) => {
    const { tokens = [], truncated = false } = completions[i] ?? {};
    const text = policy.decode(tokens);
    const promptTokens = policy.encode(exercise.prompt);
    return {
      ...exercise,
      promptTokens,
      tokens,
      truncated,
      text,
      isRight: text === exercise.answer,
    };
  });
}

/** Updates on each mini-batch of the rollouts, and frees them. It gives the last update's metrics. */
async function learn(
  policy: BrowserPolicy,
  algorithm: Algorithm<string, string>,
  rollouts: Rollouts & Sequences,
  learningRate: number,
) {
  const { batches } = await prepare(algorithm, rollouts);
  const minis = batches.flatMap((batch) => miniBatches(batch, { size: 64 }));
  let metrics: Record<string, number> = {};
  for (const mini of minis) {
    metrics = await policy.accumulate(algorithm, [mini], { temperature });
    await policy.step({ ...adam, learningRate });
  }
  tf.dispose([rollouts, batches, minis]);
  return metrics;
}

const likelihood = defineRecipe('likelihood', [
  defineStep({ name: 'likelihood', surrogate: (_, { logProbs }) => ({ loss: tf.neg(logProbs) }) }),
]);

/** RL needs a policy that is sometimes right, or every group ties at 0. So it first imitates answers. */
async function* warmUp(
  policy: BrowserPolicy,
  next: (count: number) => Exercise[],
  most: number,
): AsyncGenerator<Progress> {
  for (let step = 1; step <= most; step++) {
    const columns = columnsOf(
      next(32).map(({ prompt, answer }) => policy.encodeReply(prompt, answer)),
    );
    const unused = {
      rewards: tf.zeros([32]),
      groupIds: tf.zeros([32]),
      oldLogProbs: tf.zeros(columns.mask.shape),
    };
    const { loss = NaN } = await learn(policy, likelihood, { ...columns, ...unused }, 3e-3);
    yield { type: 'warm', step, loss };
    if (step < most && step % 2 === 0 && shareRight(await answer(policy, probes)) >= 0.2) break;
  }
  policy.resetReference();
}

/** Trains a new model on the active backend. Leaving the loop over its progress stops it. */
export async function* train(settings: Settings): AsyncGenerator<Progress> {
  const { recipe, seed, warmSteps, steps, prompts, tests } = settings;
  const algorithm: Algorithm<string, string> = recipes[recipe];
  const below = randomBelow(seed);
  const next = (length: number) =>
    Array.from({ length }, () => exercises[below(exercises.length)] as Exercise);
  const policy = createBrowserPolicy({ ...model, seed });
  const test = async () => shareRight(await answer(policy, heldOut.slice(0, tests)));
  try {
    yield* warmUp(policy, next, warmSteps);
    yield { type: 'tested', when: 'before', accuracy: await test() };

    for (let step = 1; step <= steps; step++) {
      const asked = next(prompts).flatMap((exercise) => Array<Exercise>(groupSize).fill(exercise));
      const responses = await answer(policy, asked, () => below(2 ** 32));
      const columns = columnsOf(responses);
      const { logProbs, ...scores } = await policy.score(columns, {
        temperature,
        outputs: ['values'],
      });
      const reference = algorithm.needs.includes('refLogProbs')
        ? await policy.score(columns, { temperature, reference: true })
        : undefined;
      const rollouts = {
        ...columns,
        ...scores,
        ...(reference && { refLogProbs: reference.logProbs }),
        oldLogProbs: logProbs,
        rewards: tf.tensor(responses.map(({ isRight }) => Number(isRight))),
        groupIds: tf.tensor(responses.map((_, row) => Math.floor(row / groupSize))),
        truncated: tf.tensor(responses.map(({ truncated }) => truncated)),
      };
      // The learning rate rises for five steps, and falls to nothing at the end.
      const learningRate = 1e-3 * Math.min(step / 5, 1 - (step - 1) / steps);
      const metrics = await learn(policy, algorithm, rollouts, learningRate);
      tf.dispose(reference);
      yield { type: 'step', step, reward: shareRight(responses), metrics, responses };
    }
    yield { type: 'tested', when: 'after', accuracy: await test() };
  } finally {
    policy.dispose();
  }
}
