/** A small, untrained Llama over single characters, for tasks that download nothing. */
import { deriveSeed, parse, uniformStream } from '@polopt/core/internal';
import * as tf from '@tensorflow/tfjs';
import { z } from 'zod';

import { ModelFiles } from './checkpoint/model-files.js';
import { at, sum } from './lists.js';
import { weightPlans } from './model/weight-plans.js';
import { StorablePolicy } from './storable-policy.js';
import { Tokenizer } from './text/tokenizer.js';

const size = z.int().positive();
const creation = z.strictObject({
  /** Their ids are their places; the end token comes after them. Other characters are dropped. */
  vocabulary: z
    .array(z.string().regex(/^.$/su, 'Expected one character'))
    .min(1)
    .refine((all) => new Set(all).size === all.length, 'Expected no character twice')
    .readonly(),
  layers: size,
  width: size,
  heads: size,
  /** Default: twice the width. */
  mlpWidth: size.optional(),
  maxLength: size,
  seed: z.int().nonnegative().default(0),
});

/** Options of {@link createPolicy}. */
export type CreatePolicyOptions = z.input<typeof creation>;

const endToken = '<|end|>';

function modelFiles(options: z.output<typeof creation>): ModelFiles {
  const { vocabulary, layers, width, heads, mlpWidth = 2 * width, maxLength } = options;
  const flags = { single_word: false, lstrip: false, rstrip: false, normalized: false };
  const files = {
    'config.json': {
      architectures: ['LlamaForCausalLM'],
      model_type: 'llama',
      vocab_size: vocabulary.length + 1,
      max_position_embeddings: maxLength,
      num_hidden_layers: layers,
      hidden_size: width,
      intermediate_size: mlpWidth,
      num_attention_heads: heads,
      bos_token_id: null,
      eos_token_id: vocabulary.length,
    },
    'tokenizer.json': {
      version: '1.0',
      added_tokens: [{ id: vocabulary.length, content: endToken, special: true, ...flags }],
      normalizer: null,
      pre_tokenizer: null,
      post_processor: null,
      decoder: { type: 'Fuse' },
      model: {
        type: 'BPE',
        vocab: Object.fromEntries([...vocabulary, endToken].map((token, id) => [token, id])),
        merges: [],
      },
    },
    'tokenizer_config.json': { tokenizer_class: 'PreTrainedTokenizerFast', eos_token: endToken },
  };
  const texts = Object.entries(files).map(([name, json]) => [name, JSON.stringify(json)] as const);
  return new ModelFiles('createPolicy', new Map(texts));
}

/** A seeded, fully tuned policy. Its one end id is `endTokens[0]`. */
export function createPolicy(options: CreatePolicyOptions): StorablePolicy {
  const settings = parse('createPolicy', creation, options);
  const files = modelFiles(settings);
  const tokenizer = new Tokenizer(files);

  const weights = weightPlans(files.architecture).map(({ key, sources, transposed }, index) => {
    const [rows, inputs] = at(sources, 0).shape as [number, number?];
    if (inputs === undefined) return [key, tf.fill([rows], 1)] as const;
    const outputs = sum(sources.map(({ shape }) => at(shape, 0)));
    // Uniform within ±1/√in, as PyTorch's linear layers start.
    const next = uniformStream(deriveSeed(settings.seed, index));
    const values = new Float32Array(inputs * outputs).map(
      () => (2 * next() - 1) / Math.sqrt(inputs),
    );
    return [key, tf.tensor(values, transposed ? [inputs, outputs] : [outputs, inputs])] as const;
  });
  const { layers, width, heads } = settings;
  const name = `character model (${layers} layers, width ${width}, ${heads} heads)`;
  return new StorablePolicy({ name, files, tokenizer, base: new Map(weights) });
}
