/** llama.cpp lays our GGUF adapter over a base that Python's `gguf` wrote. */
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';

import { readModelFiles } from '../src/checkpoint/model-folder.js';
import { adapterWeightsFile } from '../src/checkpoint/peft.js';
import {
  type LazyTensors,
  openSafetensors,
  writeSafetensors,
} from '../src/checkpoint/safetensors.js';
import { openWeights, shapesOf, singleFile } from '../src/checkpoint/weights.js';
import { exportModel } from '../src/index.js';
import { at, entry, largest, range } from '../src/lists.js';
import { editJson, expectWithin, fixture, load, scoresOf, scratch } from '../testing/index.js';
import { ggufBase, llamaServer } from './llama-server.js';

const prompt = [9, 30, 12, 41, 7, 20, 21, 22];
const vocabulary = range(68);
const limit = 0.02;
const inFloat32 = ['--cache-type-k', 'f32', '--cache-type-v', 'f32', '--flash-attn', 'off'];

const candidates = z.array(z.object({ id: z.int(), logprob: z.number() }));
const reply = z.object({
  completion_probabilities: z.tuple([z.object({ top_logprobs: candidates })]),
});

/** The log-prob of each token after the prompt, with the adapter at this scale. */
async function served(address: string, scale: number) {
  const response = await fetch(`${address}/completion`, {
    method: 'POST',
    body: JSON.stringify({
      prompt,
      lora: [{ id: 0, scale }],
      n_predict: 1,
      n_probs: vocabulary.length,
      cache_prompt: false,
      // It draws a whole character, or it would hold the log-probs back. They come before the bias.
      logit_bias: [[at(prompt, 0), 100]],
    }),
  });
  const [{ top_logprobs }] = reply.parse(await response.json()).completion_probabilities;
  return top_logprobs.toSorted((a, b) => a.id - b.id).map(({ logprob }) => logprob);
}

async function ours(model: string) {
  const rows = vocabulary.map((token) => ({ prompt, response: [token] }));
  return (await scoresOf(await load(model), rows, { temperature: 1 })).logProbs.flat();
}

/** A fixture of each family, less the settings that llama.cpp fixes at those of the real models. */
const families: Record<string, object> = {
  gemma3: { query_pre_attn_scalar: 8 },
  gpt2: {},
  granite: {},
  llama: {},
  mistral: { sliding_window: null },
  olmo2: { head_dim: 4 },
  phi3: { sliding_window: null },
  qwen2: {},
  qwen3: {},
  smollm3: {
    layer_types: ['full_attention', 'full_attention'],
    no_rope_layers: [1, 1],
    rope_parameters: { rope_theta: 20 },
  },
};

/** Writes each of `tensors` in its new shape, with as many of its values as fit. */
function writeCut(
  file: string,
  tensors: LazyTensors,
  shapes: Iterable<[string, readonly number[]]>,
) {
  const cut = [...shapes].map(([name, shape]) => {
    const size = shape.reduce((a, b) => a * b);
    const read = async () => (await entry(tensors, name).read()).slice(0, size);
    return [name, { shape, read }] as const;
  });
  return writeSafetensors(file, new Map(cut));
}

/** A fixture and its adapter, under another configuration. */
async function changed(name: string, changes: object) {
  const [base, adapter] = [scratch(fixture(name)), scratch()];
  editJson(base, 'config.json', changes);
  const { architecture } = await readModelFiles(base);
  await writeCut(
    join(base, singleFile),
    await openWeights(fixture(name), architecture),
    shapesOf(architecture),
  );
  await (await load(base, { lora: { rank: 2, alpha: 3 } })).exportModel(adapter);
  const file = join(adapter, adapterWeightsFile);
  const blank = [...(await openSafetensors(file))];
  const stored = await openSafetensors(fixture(name, 'adapter', adapterWeightsFile));
  await writeCut(
    file,
    stored,
    blank.map(([key, { shape }]) => [key, shape]),
  );
  return { base, adapter };
}

test.for(Object.entries(families))(
  'llama-server gives our log-probs with an adapter of %s',
  async ([name, changes], { annotate }) => {
    const { base, adapter } = await changed(name, changes);
    const { path } = await exportModel(adapter, join(scratch(), 'adapter.gguf'), { to: 'gguf' });
    const address = await llamaServer(await ggufBase(base), ['--lora', path, ...inFloat32]);

    const [expected, without] = [await ours(adapter), await served(address, 0)];
    expectWithin(without, await ours(base), limit);
    const error = expectWithin(await served(address, 1), expected, limit);
    const effect = largest(expected.map((logProb, i) => Math.abs(logProb - at(without, i))));
    expect(effect).toBeGreaterThan(10 * limit);
    await annotate(`largest error: ${error}; without the adapter: ${effect}`);
  },
);
