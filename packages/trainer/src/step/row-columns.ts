/** The columns with a value for each response that the trainer makes for a step that reads them. */
import type * as tf from '@tensorflow/tfjs';
import { columnOf, deriveSeed, padded, uniformStream } from '@polopt/core/internal';

import type { Job } from '../job.js';
import type { Sample } from '../sampling/samples.js';

/** One round's responses, and where the algorithm wants them a greedy one for each prompt. */
export type Responses = { samples: readonly Sample[]; greedy: readonly Sample[] };

const folded = (text: string): string =>
  text.normalize('NFKC').toLowerCase().replaceAll('’', "'").replace(/\s+/g, ' ').trim();

/** Where no reward can parse a response, all of it is its answer. */
const answerIn = ({ givenAnswer, text }: Sample): string | number | null =>
  givenAnswer === undefined ? folded(text) || null : givenAnswer;

/** How each is made. */
export const rowColumns: Record<string, (responses: Responses, job: Job) => tf.Tensor> = {
  rewardComponents: ({ samples }) =>
    padded(samples.map(({ scores }) => scores.map((score) => score ?? NaN))),
  rewardWeights: ({ samples }, { rewards }) =>
    padded(samples.map(() => rewards.map(({ weight }) => weight))),
  greedyRewards: ({ samples, greedy }) => {
    const rewards = new Map(greedy.map(({ group, reward }) => [group, reward]));
    return columnOf(samples.map(({ group }) => rewards.get(group) ?? NaN));
  },
  abstained: ({ samples }, { settings: { abstainWith = "I don't know" } }) =>
    columnOf(
      samples.map(({ text }) => folded(text).includes(folded(abstainWith))),
      'bool',
    ),
  wellFormed: ({ samples }) =>
    columnOf(
      samples.map(({ wellFormed = true }) => wellFormed),
      'bool',
    ),
  answerIds: ({ samples }) => {
    const answers = samples.map(answerIn);
    const ids = new Map([...new Set(answers)].map((answer, id) => [answer, id]));
    return columnOf(
      answers.map((answer) => (answer === null ? -1 : (ids.get(answer) ?? -1))),
      'int32',
    );
  },
  viewIds: ({ samples }) =>
    columnOf(
      samples.map(({ view = 0 }) => view),
      'int32',
    ),
  promptDraws: ({ samples }, { settings: { seed } }) =>
    columnOf(samples.map(({ promptTokens }) => uniformStream(deriveSeed(seed, ...promptTokens))())),
};
