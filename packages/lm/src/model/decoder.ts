/** One decoder for every supported family. */
import { withoutGradient } from '@polopt/core';
import { deriveSeed, hasKernel } from '@polopt/core/internal';
import * as tf from '@tensorflow/tfjs';

import { at, entry, range } from '../lists.js';
import { rowIndices, takeRows } from '../tensors.js';
import type { Architecture, Weights } from './architecture.js';
import { attention } from './attention.js';
import { KeyValueCache } from './cache.js';
import {
  chain,
  identity,
  type Layer,
  perHead,
  type Pullback,
  recomputed,
  residual,
  sideBySide,
  Trace,
  WeightGradients,
} from './layer.js';
import { gelu, layerNorm, projection, rmsNorm, swiGlu } from './layers.js';
import { type Noise, perturbation } from './noise.js';
import { pack, packTokens, type Tier } from './packing.js';
import { rotary } from './rotary.js';
import { spanAttention, SpanCache } from './spans.js';

/** A decoder. Its adapter is on if `weights` has the adapter's keys. */
export type Model = {
  readonly architecture: Architecture;
  readonly weights: Weights;
  /** LoRA's `α/r`. */
  readonly adapterScale: number;
};

/** The output layer, `[vocabulary, width]`. */
export const outputWeights = ({ architecture, weights }: Model): tf.Tensor =>
  entry(weights, architecture.tiedHead ? 'tokens' : 'head');

/** The gradient of a look-up. A product sums repeated ids, as a GPU's scatter does in no fixed order. */
function tableGradient(table: tf.Tensor, ids: readonly number[], dy: tf.Tensor): tf.Tensor {
  const distinct = new Map([...new Set(ids)].map((id, row) => [id, row]));
  const uses = new Float32Array(distinct.size * ids.length);
  ids.forEach((id, column) => (uses[(distinct.get(id) ?? 0) * ids.length + column] = 1));
  const sums = tf.matMul(tf.tensor(uses, [distinct.size, ids.length]), dy);
  return tf.scatterND(rowIndices([...distinct.keys()]), sums, table.shape);
}

/** Adds the rows `ids` of `table` to its input. */
const embedding =
  (table: tf.Tensor, ids: readonly number[]): Layer =>
  (x) => {
    const pullback: Pullback = (dy, gradients) => {
      gradients.set(table, () => tableGradient(table, ids, dy));
      return dy;
    };
    return [tf.add(x, takeRows(table, rowIndices(ids))), pullback];
  };

/** Keys and values from earlier passes, in the form that the backend's attention takes. */
export type Cache = KeyValueCache | SpanCache;

/** An empty cache, for rows that gain at most `room` tokens after their first pass. */
export const newCache = (architecture: Architecture, room: number): Cache =>
  hasKernel('attend') ? new SpanCache(architecture, room) : new KeyValueCache(architecture);

/** Each block's attention for one pass. */
function attentionFor(
  architecture: Architecture,
  tiers: readonly Tier[],
  owner: Trace,
  cache?: Cache,
): (block: number) => Layer {
  if (cache instanceof SpanCache || (!cache && hasKernel('attend'))) {
    return spanAttention(architecture, tiers, owner, cache);
  }
  const packing = pack(architecture, tiers, owner);
  return (block) =>
    attention(architecture, packing, cache && ((added) => cache.extend(block, added)));
}

type PassOptions = {
  readonly cache?: Cache;
  /** Whether each block runs again in the backward pass instead of saving its activations. */
  readonly recompute?: boolean;
  readonly noise?: Noise | undefined;
};

function run(
  { architecture, weights, adapterScale }: Model,
  tiers: readonly Tier[],
  trace: Trace,
  { cache, recompute, noise }: PassOptions,
): ReturnType<Layer> {
  const { family, layers, heads, keyHeads, headWidth, normEpsilon, rope } = architecture;
  const { tokens, positions } = packTokens(tiers);
  const attentionOf = attentionFor(architecture, tiers, trace, cache);

  const norm = (key: string): Layer => {
    const [gain, bias] = [entry(weights, `${key}.weight`), weights.get(`${key}.bias`)];
    return bias ? layerNorm(gain, bias, normEpsilon) : rmsNorm(gain, normEpsilon);
  };
  const linear = (key: string): Layer => {
    const [down, up] = [weights.get(`${key}.loraDown`), weights.get(`${key}.loraUp`)];
    const mask = weights.get(`${key}.loraMask`);
    return projection({
      weight: entry(weights, `${key}.weight`),
      bias: weights.get(`${key}.bias`),
      adapter: down && up && { down, up, mask, scale: adapterScale },
    });
  };
  const headNorms = (layer: number): Layer =>
    sideBySide(
      [heads * headWidth, perHead(headWidth, norm(`${layer}.queryNorm`))],
      [keyHeads * headWidth, perHead(headWidth, norm(`${layer}.keyNorm`))],
      [keyHeads * headWidth, identity],
    );
  const rotation = rope ? rotary(architecture, rope, positions, trace) : identity;

  const block = (layer: number): Layer =>
    chain(
      ...(noise ? [perturbation(at(noise.logScales, layer), deriveSeed(noise.seed, layer))] : []),
      residual(
        chain(
          norm(`${layer}.attentionNorm`),
          linear(`${layer}.qkv`),
          family === 'qwen3' ? headNorms(layer) : identity,
          rotation,
          attentionOf(layer),
          linear(`${layer}.out`),
        ),
      ),
      residual(
        chain(
          norm(`${layer}.mlpNorm`),
          linear(`${layer}.up`),
          family === 'gpt2' ? gelu : swiGlu,
          linear(`${layer}.down`),
        ),
      ),
    );

  return chain(
    embedding(entry(weights, 'tokens'), tokens),
    rope ? identity : embedding(entry(weights, 'positions'), positions),
    ...range(layers).map((layer) => (recompute ? recomputed(block(layer)) : block(layer))),
    norm('finalNorm'),
  )(tf.scalar(0), trace);
}

/** The final hidden states `[tokens, width]` of the new tokens of `tiers`, with no gradient. */
export function hiddenStates(model: Model, tiers: readonly Tier[], cache?: Cache): tf.Tensor {
  const trace = new Trace(false);
  try {
    return withoutGradient(() => run(model, tiers, trace, cache ? { cache } : {})[0]);
  } finally {
    trace.dispose();
  }
}

/** {@link hiddenStates}, differentiable in the variables of the model and the noise while `trace` lives. */
export function tracedHiddenStates(
  model: Model,
  tiers: readonly Tier[],
  trace: Trace,
  recompute: boolean,
  noise?: Noise,
): tf.Tensor {
  const trained = [...model.weights].flatMap(([key, weight]) =>
    weight instanceof tf.Variable && key !== 'head' ? [weight] : [],
  );
  const variables = [...trained, ...(noise?.logScales ?? [])];
  return tf.customGrad(() => {
    const [value, pullback] = run(model, tiers, trace, { recompute, noise });
    const gradFunc = (dy: tf.Tensor): tf.Tensor[] =>
      withoutGradient(() => {
        const gradients = new WeightGradients();
        try {
          pullback(dy, gradients);
          return variables.map((variable) => gradients.get(variable));
        } finally {
          gradients.dispose();
        }
      });
    return { value, gradFunc };
  })(...variables);
}
