/** Fixtures and helpers for this package's tests. `peers/make_fixtures.py` writes the fixtures. */
import { type Batch, defineRecipe, defineStep, type Policy, type Sequences } from '@polopt/core';
import { product } from '@polopt/core/internal';
import * as tf from '@tensorflow/tfjs';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { assert, expect, onTestFinished } from 'vitest';

import { type LazyTensors, openSafetensors } from '../src/checkpoint/safetensors.js';
import { largest } from '../src/lists.js';
import { loadPolicy, type LoadPolicyOptions } from '../src/load.js';
import { hiddenStates, outputWeights } from '../src/model/decoder.js';
import { StorablePolicy } from '../src/storable-policy.js';
import { valuesOf } from '../src/tensors.js';

export type Tuning = 'full' | 'lora';
export type Row = { prompt: readonly number[]; response: readonly number[] };

export const fixture = (...path: string[]) => join(import.meta.dirname, '../fixtures', ...path);
export const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), 'utf8'));

/** Those for which transformers' own decoding is recorded too. */
export const decoded = [
  ...['gemma3', 'gemma3-vision', 'granite', 'mistral', 'olmo2'],
  ...['phi3', 'phi4-mini', 'qwen3-sliding', 'smollm3'],
];
export const checkpoints = ['gpt2', 'llama', 'llama3', 'qwen2', 'qwen3', ...decoded];
export const cases = readJson(fixture('cases.json'));
export const rows: Row[] = cases.rows;
export const temperature: number = cases.temperature;
export const update = {
  learningRate: 0.01,
  betas: [0.9, 0.99],
  epsilon: 1e-8,
  weightDecay: 0.1,
  maxGradNorm: 1,
} as const;

/** What PyTorch computed, with the fixture's adapter or without. */
export async function recorded(name: string, tuning: Tuning | 'greedy'): Promise<LazyTensors> {
  const all = [...(await openSafetensors(fixture(name, 'expected.safetensors')))];
  const own = all.filter(([key]) => key.startsWith(`${tuning}.`));
  return new Map(own.map(([key, tensor]) => [key.slice(tuning.length + 1), tensor]));
}

/** A policy that is disposed when the test ends. */
export async function load(model: string, options?: LoadPolicyOptions) {
  const policy = await loadPolicy(model, options);
  onTestFinished(() => policy.dispose());
  assert(policy instanceof StorablePolicy);
  return policy;
}

export const loadFixture = (name: string, tuning: Tuning) =>
  load(fixture(name), tuning === 'full' ? { lora: false } : { adapter: fixture(name, 'adapter') });

/** An empty folder, or a copy of one, that is removed when the test ends. */
export function scratch(source?: string) {
  const folder = mkdtempSync(join(tmpdir(), 'polopt-lm-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  if (source) cpSync(source, folder, { recursive: true });
  return folder;
}

/** Changes fields of a JSON file. `undefined` removes one. */
export function editJson(folder: string, file: string, changes: object) {
  writeFileSync(join(folder, file), JSON.stringify({ ...readJson(folder, file), ...changes }));
}

/** A copy of a fixture's adapter that finds its base. */
export function adapterOf(name: string, base = fixture(name)) {
  const folder = scratch(fixture(name, 'adapter'));
  editJson(folder, 'adapter_config.json', { base_model_name_or_path: base });
  return folder;
}

/** Rows as a batch with advantages of 1, padded with `pad`. It is disposed when the test ends. */
export function batchOf(batch: readonly Row[], pad = -7): Batch<Sequences> {
  const padded = (lists: (readonly number[])[], filler: number) => {
    const width = largest(lists.map(({ length }) => length));
    return lists.map((list) => Array.from({ length: width }, (_, i) => list[i] ?? filler));
  };
  const integers = (values: tf.TensorLike) => tf.tensor(values, undefined, 'int32');
  const [prompts, responses] = [batch.map((row) => row.prompt), batch.map((row) => row.response)];
  const mask = padded(
    responses.map((response) => response.map(() => 1)),
    0,
  );
  const columns = {
    promptTokens: integers(padded(prompts, pad)),
    promptLengths: integers(prompts.map(({ length }) => length)),
    responseTokens: integers(padded(responses, pad)),
    responseLengths: integers(responses.map(({ length }) => length)),
    mask: tf.tensor(mask),
    advantages: tf.tensor(mask),
    oldLogProbs: tf.tensor(mask),
  };
  onTestFinished(() => tf.dispose(columns));
  return columns as Batch<Sequences>;
}

/** The mean negative log-likelihood of the responses. */
export const likelihood = defineRecipe('likelihood', [
  defineStep({ name: 'likelihood', surrogate: (_, { logProbs }) => ({ loss: tf.neg(logProbs) }) }),
]);

/** The same under layer noise. */
export const noisyLikelihood = (noise: object = { scale: 0.1, learningRate: 0.02 }) =>
  defineRecipe('noisy', [
    defineStep({
      name: 'noisy',
      options: { noise },
      outputs: ['perturbedLogProbs'],
      surrogate: (_, { perturbedLogProbs }) => ({ loss: tf.neg(perturbedLogProbs) }),
    }),
  ]);

/** Each row's scores, without padding. */
export async function scoresOf(
  policy: Policy,
  batch: readonly Row[],
  settings: { temperature: number; reference?: boolean } = { temperature },
) {
  const scores = await policy.score(batchOf(batch), settings);
  const read = async (tensor: tf.Tensor) =>
    ((await tensor.array()) as number[][]).map((row, i) => row.slice(0, batch[i]!.response.length));
  const lists = { logProbs: await read(scores.logProbs), entropies: await read(scores.entropies) };
  tf.dispose(scores);
  return lists;
}

/** The logits at positions `from` and later of one sequence, from a plain pass with no sharing. */
export function logitsOf(policy: StorablePolicy, tokens: readonly number[], from = 0) {
  const model = policy.model();
  return valuesOf(() => {
    const hidden = tf.slice(hiddenStates(model, [[{ cached: 0, tokens }]]), from);
    return product(hidden, outputWeights(model), { transposeB: true });
  });
}

/** Passes if no value is off by more than `limit`, however large it is. Returns the worst error. */
export function expectWithin(
  actual: ArrayLike<number>,
  expected: ArrayLike<number>,
  limit: number,
) {
  expect(actual.length).toBe(expected.length);
  expect(expected.length).toBeGreaterThan(0);
  const worst = largest(Array.from(actual, (value, i) => Math.abs(value - expected[i]!)));
  expect(worst).toBeLessThanOrEqual(limit);
  return worst;
}

/** One update on the likelihood of some rows. */
export async function trainOnce(policy: Policy, batch = batchOf(rows)) {
  const { loss } = await policy.accumulate(likelihood, [batch], { temperature });
  return { loss: loss!, ...(await policy.step(update)) };
}
