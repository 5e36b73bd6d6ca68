/** A small, untrained Llama over characters or words, for tasks that download nothing. */
import { deriveSeed, parse, uniformStream } from '@polopt/core/internal';
import * as tf from '@tensorflow/tfjs';
import { z } from 'zod';

import { ModelFiles } from './checkpoint/model-files.js';
import { at, sum } from './lists.js';
import { depth, size } from './model/config.js';
import { weightPlans } from './model/weight-plans.js';
import type { PolicyParts } from './policy.js';
import { Tokenizer } from './text/tokenizer.js';

const [endToken, unknownToken] = ['<|end|>', '<|unknown|>'];
const longestWord = 100;

const forms = {
  character: {
    pattern: /^.$/su,
    expected: "Expected one character. For words, set `unit: 'word'`",
  },
  word: {
    pattern: new RegExp(String.raw`^(?!.*<\|(end|unknown)\|>)\S{1,${longestWord}}$`, 'u'),
    expected: `Expected a word of 1 to ${longestWord} characters, without spaces, ${endToken} or ${unknownToken}`,
  },
};

const creation = z
  .strictObject({
    /** The tokens, whose ids are their places. The end token comes after them. */
    vocabulary: z
      .array(z.string())
      .min(1)
      .refine((all) => new Set(all).size === all.length, 'Expected no token twice')
      .readonly(),
    /**
     * What a token is. By default it is a `character`, and characters outside the vocabulary are
     * dropped. A `word` lies between spaces, and one outside the vocabulary is read as `<|unknown|>`.
     */
    unit: z.enum(['character', 'word']).default('character'),
    /** The number of blocks. */
    layers: depth,
    /** The size of a hidden state. Each head must get an even share of it. */
    width: size,
    /** The number of attention heads. */
    heads: size,
    /** The inner size of each block's MLP. Default: twice the width. */
    mlpWidth: size.optional(),
    /** The most tokens that a prompt and its response may have together. */
    maxLength: size,
    /** Decides the starting weights. Default 0. */
    seed: z.int().nonnegative().default(0),
  })
  .superRefine(({ vocabulary, unit }, context) => {
    const { pattern, expected } = forms[unit];
    const index = vocabulary.findIndex((token) => !pattern.test(token));
    if (index < 0) return;
    const input = vocabulary[index];
    context.addIssue({ code: 'custom', path: ['vocabulary', index], input, message: expected });
  });

/** The vocabulary and the size of a new model. */
export type CreatePolicyOptions = z.input<typeof creation>;

/** The content of `tokenizer.json`, for all the `tokens` in the order of their ids. */
function tokenizerOf(tokens: readonly string[], unit: keyof typeof forms): object {
  const vocab = Object.fromEntries(tokens.map((token, id) => [token, id]));
  const flags = { single_word: false, lstrip: false, rstrip: false, normalized: false };
  const added = (content: string, special: boolean): object => ({
    id: vocab[content],
    content,
    special,
    ...flags,
  });
  const characters = {
    version: '1.0',
    added_tokens: [added(endToken, true)],
    normalizer: null,
    pre_tokenizer: null,
    post_processor: null,
    decoder: { type: 'Fuse' },
    model: { type: 'BPE', vocab, merges: [] },
  };
  if (unit === 'character') return characters;
  return {
    ...characters,
    added_tokens: [added(endToken, true), added(unknownToken, false)],
    pre_tokenizer: { type: 'WhitespaceSplit' },
    decoder: null,
    // The JavaScript library lacks WordLevel. No token starts with a space, so no word is split.
    model: {
      type: 'WordPiece',
      vocab,
      unk_token: unknownToken,
      continuing_subword_prefix: ' ',
      max_input_chars_per_word: longestWord,
    },
  };
}

function modelFiles(owner: string, options: z.output<typeof creation>): ModelFiles {
  const { vocabulary, unit, layers, width, heads, mlpWidth = 2 * width, maxLength } = options;
  const tokens = [...vocabulary, endToken, ...(unit === 'word' ? [unknownToken] : [])];
  const files = {
    'config.json': {
      architectures: ['LlamaForCausalLM'],
      model_type: 'llama',
      vocab_size: tokens.length,
      max_position_embeddings: maxLength,
      num_hidden_layers: layers,
      hidden_size: width,
      intermediate_size: mlpWidth,
      num_attention_heads: heads,
      bos_token_id: null,
      eos_token_id: vocabulary.length,
    },
    'tokenizer.json': tokenizerOf(tokens, unit),
    'tokenizer_config.json': { tokenizer_class: 'PreTrainedTokenizerFast', eos_token: endToken },
  };
  const texts = Object.entries(files).map(([name, json]) => [name, JSON.stringify(json)] as const);
  return new ModelFiles(owner, new Map(texts));
}

/** The parts of a seeded policy, all of whose weights are trained. Errors name `owner`. */
export function untrainedParts(owner: string, options: CreatePolicyOptions): PolicyParts {
  const settings = parse(owner, creation, options);
  const files = modelFiles(owner, settings);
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
  const { unit, layers, width, heads } = settings;
  const name = `${unit} model (${layers} layers, width ${width}, ${heads} heads)`;
  return { name, files, tokenizer, base: new Map(weights) };
}
