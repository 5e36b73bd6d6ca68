import * as tf from '@tensorflow/tfjs';
import {
  type Algorithm,
  type Policy,
  PoloptError,
  type Rollouts,
  type Sequences,
} from '@polopt/core';

import type { Job } from './job.js';
import type { Sample } from './samples.js';

/** The columns that the trainer makes, beyond those that all rollouts have. */
const suppliedFields = [
  'refLogProbs',
  'samplerLogProbs',
  'entropies',
  'truncated',
  'rewardComponents',
  'rewardWeights',
  'greedyRewards',
];

/** Whether some step reads a column that no step provides. */
export const reads = (algorithm: Algorithm<string, string>, field: string): boolean =>
  algorithm.needs.includes(field) || algorithm.steps.some((step) => step.optional?.includes(field));

/** Refuses, before any work, an algorithm that needs what the trainer or the policy cannot give. */
export function checkSupported(algorithm: Algorithm<string, string>, policy: Policy): void {
  const available = [...suppliedFields, ...policy.outputs];
  for (const { name, needs = [], outputs = [] } of algorithm.steps) {
    const field = needs.find((x) => algorithm.needs.includes(x) && !available.includes(x));
    const output = outputs.find((x) => !policy.outputs.includes(x));
    const lack = output
      ? `"${output}" from the model, which this policy does not give`
      : field &&
        `"${field}", which no step of ${algorithm.name} provides and the trainer does not make. It makes ${[...new Set(available)].join(', ')}`;
    if (lack) throw new PoloptError('MISSING_FIELD', `The step "${name}" needs ${lack}.`);
  }
}

function padded(rows: readonly (readonly number[])[], dtype: 'float32' | 'int32'): tf.Tensor {
  const width = rows.reduce((most, row) => Math.max(most, row.length), 1);
  const values = new (dtype === 'int32' ? Int32Array : Float32Array)(rows.length * width);
  rows.forEach((row, i) => values.set(row, i * width));
  return tf.tensor(values, [rows.length, width], dtype);
}

/** The columns that token ids alone decide. The mask comes from lengths, never from a pad id. */
export function sequenceColumns(
  rows: readonly Pick<Sample, 'promptTokens' | 'tokens'>[],
): Sequences & { mask: tf.Tensor } {
  const prompts = rows.map(({ promptTokens }) => promptTokens);
  const responses = rows.map(({ tokens }) => tokens);
  const lengthsOf = (lists: (readonly number[])[]): tf.Tensor =>
    tf.tensor1d(
      lists.map(({ length }) => length),
      'int32',
    );
  return {
    promptTokens: padded(prompts, 'int32'),
    promptLengths: lengthsOf(prompts),
    responseTokens: padded(responses, 'int32'),
    responseLengths: lengthsOf(responses),
    mask: padded(
      responses.map((tokens) => tokens.map(() => 1)),
      'float32',
    ),
  };
}

/** One round's responses, and where the algorithm wants them a greedy one for each prompt. */
type Responses = { samples: readonly Sample[]; greedy: readonly Sample[] };

/** The columns that need no further pass of the model. */
function sampledColumns(
  { samples, greedy }: Responses,
  { algorithm, rewards }: Pick<Job, 'algorithm' | 'rewards'>,
): Sequences & tf.NamedTensorMap {
  const greedyRewards = new Map(greedy.map(({ group, reward }) => [group, reward]));
  const optional: Record<string, (sample: Sample) => number | number[]> = {
    rewardComponents: ({ scores }) => scores.map((score) => score ?? NaN),
    rewardWeights: () => rewards.map(({ weight }) => weight),
    greedyRewards: ({ group }) => greedyRewards.get(group) ?? NaN,
  };
  const wanted = Object.entries(optional).filter(([field]) => reads(algorithm, field));
  return {
    ...sequenceColumns(samples),
    ...Object.fromEntries(
      wanted.map(([field, of]) => [field, tf.tensor(samples.map(of) as number[])]),
    ),
    rewards: tf.tensor1d(samples.map(({ reward }) => reward ?? NaN)),
    groupIds: tf.tensor1d(
      samples.map(({ group }) => group),
      'int32',
    ),
    truncated: tf.tensor1d(
      samples.map(({ truncated }) => truncated),
      'bool',
    ),
    samplerLogProbs: padded(
      samples.map(({ logProbs }) => logProbs),
      'float32',
    ),
  };
}

/** Responses as the tensors that the algorithm needs. The caller owns them. */
export async function toRollouts(responses: Responses, job: Job): Promise<Rollouts & Sequences> {
  const [{ samples }, { policy, algorithm }] = [responses, job];
  const { temperature, logKl } = job.settings;
  if (samples.some(({ tokens, logProbs }) => tokens.length !== logProbs.length)) {
    throw new PoloptError(
      'INVALID_SHAPE',
      'The policy must report one log-prob per sampled token.',
    );
  }
  const columns = sampledColumns(responses, job);
  try {
    const entropies = samples.flatMap((sample) => (sample.entropies ? [sample.entropies] : []));
    const hasEntropies = entropies.length === samples.length;
    const outputs = policy.outputs.filter((name) => name !== 'entropies' && reads(algorithm, name));
    const samplerWillDo = outputs.length === 0 && (hasEntropies || !reads(algorithm, 'entropies'));
    if (policy.samplerMatchesScore && samplerWillDo) {
      columns.oldLogProbs = tf.clone(columns.samplerLogProbs as tf.Tensor);
      if (hasEntropies) columns.entropies = padded(entropies, 'float32');
    } else {
      const { logProbs, ...others } = await policy.score(columns, { temperature, outputs });
      Object.assign(columns, others, { oldLogProbs: logProbs });
    }
    if (logKl || reads(algorithm, 'refLogProbs')) {
      const reference = await policy.score(columns, { temperature, reference: true });
      reference.entropies.dispose();
      columns.refLogProbs = reference.logProbs;
    }
    return columns as Rollouts & Sequences;
  } catch (error) {
    tf.dispose(columns);
    throw error;
  }
}
