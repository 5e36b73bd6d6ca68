import * as tf from '@tensorflow/tfjs';
import {
  type Algorithm,
  type Policy,
  PoloptError,
  type Rollouts,
  type Sequences,
} from '@polopt/core';

import type { Sample } from './samples.js';

/** The columns that the trainer makes, beyond those that all rollouts have. */
const suppliedFields = ['refLogProbs', 'samplerLogProbs', 'entropies', 'truncated'];

/** Refuses, before any work, an algorithm that needs what the trainer or the policy cannot give. */
export function checkSupported(algorithm: Algorithm<string, string>, policy: Policy): void {
  for (const { name, needs = [], outputs = [] } of algorithm.steps) {
    const field = needs.find((x) => algorithm.needs.includes(x) && !suppliedFields.includes(x));
    const output = outputs.find((x) => !policy.outputs.includes(x));
    const lack = field
      ? `"${field}", which the trainer does not make. It makes ${suppliedFields.join(', ')}`
      : output && `"${output}" from the model, which this policy does not give`;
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

/** Samples as the tensors that the algorithm needs. The caller owns them. */
export async function toRollouts(
  samples: readonly Sample[],
  { policy, algorithm }: { policy: Policy; algorithm: Algorithm<string, string> },
  temperature: number,
): Promise<Rollouts & Sequences> {
  if (samples.some(({ tokens, logProbs }) => tokens.length !== logProbs.length)) {
    throw new PoloptError(
      'INVALID_SHAPE',
      'The policy must report one log-prob per sampled token.',
    );
  }
  const reads = (field: string): boolean =>
    algorithm.steps.some((step) => step.needs?.includes(field) || step.optional?.includes(field));
  const columns: Sequences & tf.NamedTensorMap = {
    ...sequenceColumns(samples),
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
  try {
    const entropies = samples.flatMap((sample) => (sample.entropies ? [sample.entropies] : []));
    const hasEntropies = entropies.length === samples.length;
    if (policy.samplerMatchesScore && (hasEntropies || !reads('entropies'))) {
      columns.oldLogProbs = tf.clone(columns.samplerLogProbs as tf.Tensor);
      if (hasEntropies) columns.entropies = padded(entropies, 'float32');
    } else {
      const own = await policy.score(columns, { temperature });
      Object.assign(columns, { oldLogProbs: own.logProbs, entropies: own.entropies });
    }
    if (reads('refLogProbs')) {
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
