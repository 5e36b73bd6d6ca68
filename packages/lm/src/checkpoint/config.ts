/** Reads `config.json`, as transformers 4 and 5 write it, and refuses what the decoder cannot do. */
import { PoloptError } from '@polopt/core';
import { parse, show } from '@polopt/core/internal';
import { z } from 'zod';

import type { Architecture, Rope } from '../model/architecture.js';

type Config = Readonly<Record<string, unknown>>;

const size = z.int().positive();
const depth = size.max(1024);
const settings = z.record(z.string(), z.unknown());

const gpt2 = z.object({
  vocab_size: size.default(50257),
  n_positions: size.default(1024),
  n_embd: size.default(768),
  n_layer: depth.default(12),
  n_head: size.default(12),
  n_inner: size.nullish(),
  layer_norm_epsilon: z.number().positive().default(1e-5),
  tie_word_embeddings: z.boolean().default(true),
});

const llamaFamily = z.object({
  vocab_size: size,
  max_position_embeddings: size,
  hidden_size: size,
  intermediate_size: size,
  num_hidden_layers: depth,
  num_attention_heads: size,
  num_key_value_heads: size.nullish(),
  head_dim: size.nullish(),
  rms_norm_eps: z.number().positive().default(1e-6),
  tie_word_embeddings: z.boolean().default(false),
  attention_bias: z.boolean().default(false),
  mlp_bias: z.boolean().default(false),
  rope_theta: z.number().nullish(),
  rope_scaling: settings.nullish(),
  rope_parameters: settings.nullish(),
  layer_types: z.array(z.string()).nullish(),
  use_sliding_window: z.boolean().nullish(),
  max_window_layers: z.int().default(28),
});

const plainRope = z.object({ rope_theta: z.number().positive() });
const llama3Rope = z.object({
  factor: z.number().positive(),
  low_freq_factor: z.number().positive(),
  high_freq_factor: z.number().positive(),
  original_max_position_embeddings: size,
});

/** Throws if a field is set, and to none of its supported values. */
function allowOnly(
  path: string,
  config: Config,
  supported: Readonly<Record<string, readonly unknown[]>>,
): void {
  for (const [field, values] of Object.entries(supported)) {
    const value = config[field];
    if (value === undefined || value === null || values.includes(value)) continue;
    const wanted =
      values.length > 0 ? `where it is ${values.map(show).join(' or ')}` : 'without it';
    throw new PoloptError(
      'UNSUPPORTED_MODEL',
      `${path}: "${field}" is ${show(value)}, which polopt does not implement. Use a model ${wanted}.`,
    );
  }
}

function readGpt2(path: string, raw: Config): Architecture {
  allowOnly(path, raw, {
    activation_function: ['gelu_new', 'gelu_pytorch_tanh'],
    scale_attn_weights: [true],
    scale_attn_by_inverse_layer_idx: [false],
    add_cross_attention: [false],
  });
  const config = parse(path, gpt2, raw, 'INVALID_MODEL');
  return {
    family: 'gpt2',
    vocabularySize: config.vocab_size,
    maxLength: config.n_positions,
    layers: config.n_layer,
    width: config.n_embd,
    mlpWidth: config.n_inner ?? 4 * config.n_embd,
    heads: config.n_head,
    keyHeads: config.n_head,
    headWidth: config.n_embd / config.n_head,
    normEpsilon: config.layer_norm_epsilon,
    biases: { qkv: true, out: true, up: true, down: true },
    tiedHead: config.tie_word_embeddings,
  };
}

function readRope(path: string, config: z.output<typeof llamaFamily>): Rope {
  const { rope_theta, rope_parameters, rope_scaling } = config;
  const rope: Config = { rope_theta: rope_theta ?? 10_000, ...rope_parameters, ...rope_scaling };
  const rope_type = rope_scaling?.rope_type ?? rope_scaling?.type ?? rope.rope_type ?? rope.type;
  allowOnly(
    path,
    { ...rope, rope_type },
    { rope_type: ['default', 'llama3'], partial_rotary_factor: [1], full_attention: [] },
  );
  const theta = parse(path, plainRope, rope, 'INVALID_MODEL').rope_theta;
  if (rope_type !== 'llama3') return { theta };
  const scaling = parse(path, llama3Rope, rope, 'INVALID_MODEL');
  return {
    theta,
    stretch: {
      factor: scaling.factor,
      fewTurns: scaling.low_freq_factor,
      manyTurns: scaling.high_freq_factor,
      originalLength: scaling.original_max_position_embeddings,
    },
  };
}

function readLlamaFamily(
  path: string,
  raw: Config,
  family: 'llama' | 'qwen2' | 'qwen3',
): Architecture {
  const config = parse(path, llamaFamily, raw, 'INVALID_MODEL');
  allowOnly(path, raw, {
    hidden_act: ['silu', 'swish'],
    partial_rotary_factor: [1],
    rope_interleaved: [false],
  });
  // Qwen's files name a window even when no layer uses it.
  if (family === 'llama') allowOnly(path, raw, { sliding_window: [] });
  else if (!config.layer_types && config.max_window_layers < config.num_hidden_layers) {
    allowOnly(path, raw, { use_sliding_window: [false] });
  }
  for (const layer_types of config.layer_types ?? []) {
    allowOnly(path, { layer_types }, { layer_types: ['full_attention'] });
  }

  const heads = config.num_attention_heads;
  const mlpBias = family === 'llama' && config.mlp_bias;
  return {
    family,
    vocabularySize: config.vocab_size,
    maxLength: config.max_position_embeddings,
    layers: config.num_hidden_layers,
    width: config.hidden_size,
    mlpWidth: config.intermediate_size,
    heads,
    keyHeads: config.num_key_value_heads ?? heads,
    headWidth: config.head_dim ?? (family === 'qwen3' ? 128 : config.hidden_size / heads),
    normEpsilon: config.rms_norm_eps,
    biases: {
      qkv: family === 'qwen2' || config.attention_bias,
      out: family !== 'qwen2' && config.attention_bias,
      up: mlpBias,
      down: mlpBias,
    },
    tiedHead: config.tie_word_embeddings,
    rope: readRope(path, config),
  };
}

/** The architecture that a parsed `config.json` describes. */
export function readArchitecture(path: string, raw: Config): Architecture {
  const families = ['gpt2', 'llama', 'qwen2', 'qwen3'] as const;
  allowOnly(path, raw, {
    model_type: families,
    quantization_config: [],
    auto_map: [],
    is_causal: [true],
  });
  const named = z.object({ model_type: z.enum(families) });
  const family = parse(path, named, raw, 'INVALID_MODEL').model_type;
  const architecture = family === 'gpt2' ? readGpt2(path, raw) : readLlamaFamily(path, raw, family);

  const { heads, keyHeads, headWidth, rope } = architecture;
  if (heads % keyHeads !== 0 || headWidth % (rope ? 2 : 1) !== 0) {
    throw new PoloptError(
      'INVALID_MODEL',
      `${path}: ${heads} heads of width ${headWidth} with ${keyHeads} key heads are impossible. Key heads must divide heads, and the width must be ${rope ? 'even' : 'whole'}.`,
    );
  }
  return architecture;
}
