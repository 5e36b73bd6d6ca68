/** Moves weights between Hugging Face's files and the decoder's layout. */
import { PoloptError } from '@polopt/core';
import { largestTensor } from '@polopt/core/internal';
import * as tf from '@tensorflow/tfjs';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';

import { at, entry } from '../lists.js';
import { type Architecture, weightPlans, type Weights } from '../model/architecture.js';
import { collectTensors, joined, valuesOf } from '../tensors.js';
import { readJson } from './files.js';
import {
  checkContents,
  type LazyTensor,
  type LazyTensors,
  openSafetensors,
} from './safetensors.js';

export const singleFile = 'model.safetensors';
export const indexFile = 'model.safetensors.index.json';

const fileName = z.string().regex(/^\w[\w.-]*$/, 'Expected the name of a file beside the index');
const shardIndex = z.object({ weight_map: z.record(z.string(), fileName) });

/** Constants that older versions of transformers saved among the weights. */
const buffers = /\.(attn\.(masked_)?bias|rotary_emb\.inv_freq)$/;

/** The names of the files that hold a folder's weights, whether or not they are all there. */
export async function weightFiles(folder: string): Promise<string[]> {
  const index = join(folder, indexFile);
  if (existsSync(join(folder, singleFile)) || !existsSync(index)) return [singleFile];
  return [...new Set(Object.values((await readJson(index, shardIndex)).weight_map))];
}

async function openWeights(
  folder: string,
  { family }: Architecture,
): Promise<Map<string, LazyTensor>> {
  if (![singleFile, indexFile].some((name) => existsSync(join(folder, name)))) {
    throw new PoloptError(
      'INVALID_MODEL',
      `${folder} has no ${singleFile} or ${indexFile}. Convert weights in any other format with transformers' save_pretrained.`,
    );
  }
  const stored = new Map<string, LazyTensor>();
  for (const file of await weightFiles(folder)) {
    for (const [name, tensor] of await openSafetensors(join(folder, file))) {
      const bare = family === 'gpt2' && !/^(transformer|lm_head)\./.test(name);
      if (!buffers.test(name)) stored.set(bare ? `transformer.${name}` : name, tensor);
    }
  }
  return stored;
}

async function haveSameValues(a: LazyTensor, b: LazyTensor): Promise<boolean> {
  const bytes = async ({ read }: LazyTensor): Promise<Buffer> => Buffer.from((await read()).buffer);
  return (await bytes(a)).equals(await bytes(b));
}

/** Joins and transposes stored tensors into the decoder's weights. The caller owns them. */
export const importWeights = (architecture: Architecture, stored: LazyTensors): Promise<Weights> =>
  collectTensors(async (weights) => {
    for (const { key, sources, transposed } of weightPlans(architecture)) {
      const values = await Promise.all(sources.map(({ name }) => entry(stored, name).read()));
      const weight = tf.tidy(() => {
        const parts = sources.map(({ shape }, i) => tf.tensor(at(values, i), [...shape]));
        return transposed ? tf.transpose(joined(parts, 0)) : joined(parts, -1);
      });
      weights.set(key, weight);
    }
  });

/** The weights in a model's folder, which must be exactly those of its architecture. */
export async function readWeights(folder: string, architecture: Architecture): Promise<Weights> {
  const stored = await openWeights(folder, architecture);
  const sources = weightPlans(architecture).flatMap((plan) => plan.sources);

  const tooLarge = sources.find(({ shape }) => tf.util.sizeFromShape([...shape]) > largestTensor());
  if (tooLarge) {
    throw new PoloptError(
      'UNSUPPORTED_MODEL',
      `${folder}: "${tooLarge.name}" has more than the ${largestTensor()} values that this GPU allows in one buffer. Use the tensorflow backend, or a smaller model.`,
    );
  }

  const [head, tokens] = [stored.get('lm_head.weight'), stored.get(at(sources, 0).name)];
  if (architecture.tiedHead && head && tokens) {
    if (!(await haveSameValues(head, tokens))) {
      throw new PoloptError(
        'INVALID_MODEL',
        `${folder}: "lm_head.weight" differs from the embeddings that it is tied to. Set "tie_word_embeddings" to false in config.json.`,
      );
    }
    stored.delete('lm_head.weight');
  }
  checkContents(
    folder,
    stored,
    new Map(sources.map(({ name, shape }) => [name, shape])),
    'UNSUPPORTED_MODEL',
    `polopt loads a plain causal ${architecture.family} model, as its config.json describes it.`,
  );
  return importWeights(architecture, stored);
}

/** The inverse of {@link importWeights}. */
export function exportWeights(architecture: Architecture, weights: Weights): LazyTensors {
  const stored = new Map<string, LazyTensor>();
  for (const { key, sources, transposed } of weightPlans(architecture)) {
    const weight = entry(weights, key);
    let offset = 0;
    for (const { name, shape } of sources) {
      const ours = transposed ? shape.toReversed() : [...shape];
      const start = weight.rank === 1 ? [offset] : [0, offset];
      offset += at(ours, ours.length - 1);
      const cut = (): tf.Tensor => tf.slice(weight, start, ours);
      stored.set(name, {
        shape,
        read: () => valuesOf(() => (transposed ? tf.transpose(cut()) : cut())),
      });
    }
  }
  return stored;
}
