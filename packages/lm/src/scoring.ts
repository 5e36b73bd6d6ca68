/** Log-probs and entropies of given responses. */
import { chunkedTokenLogProbs, gatherRows, type TokenScores } from '@polopt/core';
import * as tf from '@tensorflow/tfjs';
import { setImmediate } from 'node:timers/promises';

import { largestActivation, maxActivation, promptTree, splitIntoPasses } from './batching.js';
import type { Sequence, SequenceBatch } from './inputs.js';
import { at, largest, sum } from './lists.js';
import type { Architecture } from './model/architecture.js';
import { hiddenStates, type Model, outputWeights, tracedHiddenStates } from './model/decoder.js';
import type { Trace } from './model/layer.js';
import type { Tier } from './model/packing.js';

/** Sequences that run through the decoder together. */
export type Pass = {
  readonly tiers: readonly Tier[];
  /** In the order of the last tier. */
  readonly sequences: readonly Sequence[];
};

/** The most values to save for a backward pass, 1 GB. Beyond it, blocks are recomputed. */
const maxSaved = 2 ** 28;

/** The passes that cover every response token. This is the one place that shifts by a position. */
export function planPasses(architecture: Architecture, sequences: readonly Sequence[]): Pass[] {
  return splitIntoPasses(
    sequences.filter(({ response }) => response.length > 0),
    ({ response }) => response.length,
    (size) => largestActivation(architecture, size) <= maxActivation,
  ).map((rows) => {
    const { context, slots } = promptTree(rows);
    const inputs = slots.map((row) => ({
      cached: 0,
      tokens: row ? [...row.prompt.slice(-1), ...row.response.slice(0, -1)] : [],
    }));
    return { tiers: [...context, inputs], sequences: slots.filter((row) => row !== undefined) };
  });
}

/** Roughly how many values the blocks save in a pass. */
function savedValues(architecture: Architecture, { tiers }: Pass): number {
  const { layers, width, mlpWidth, heads } = architecture;
  const lengths = tiers.map((tier) => tier.map(({ tokens }) => tokens.length));
  const cells = sum(lengths.map((tier) => tier.length * largest(tier)));
  const keys = sum(lengths.map(largest));
  return layers * (sum(lengths.flat()) * (8 * width + 3 * mlpWidth) + cells * heads * keys);
}

/** The scores of a pass's response tokens, packed, given the hidden states of all its tokens. */
function scorePass(model: Model, pass: Pass, all: tf.Tensor, temperature: number): TokenScores {
  const targets = pass.sequences.flatMap(({ response }) => response);
  return chunkedTokenLogProbs({
    hidden: tf.slice(all, at(all.shape, 0) - targets.length),
    outputWeights: outputWeights(model),
    tokens: tf.tensor1d(targets, 'int32'),
    temperature,
  });
}

/** Moves the packed scores of all passes to their places in `[B,T]`, with 0 elsewhere. */
function unpack(
  passes: readonly Pass[],
  scores: readonly TokenScores[],
  [rows, width]: SequenceBatch['shape'],
): TokenScores {
  const sources = new Int32Array(rows * width);
  let source = 1;
  for (const { index, response } of passes.flatMap((pass) => pass.sequences)) {
    response.forEach((_, position) => (sources[index * width + position] = source++));
  }
  const indices = tf.tensor(sources, [rows, width], 'int32');
  const place = (name: keyof TokenScores): tf.Tensor =>
    gatherRows(tf.concat([tf.zeros([1]), ...scores.map((part) => part[name])]), indices);
  return { logProbs: place('logProbs'), entropies: place('entropies') };
}

/** `[B,T]` scores with no gradient. */
export async function score(
  model: Model,
  { sequences, shape }: SequenceBatch,
  temperature: number,
): Promise<TokenScores> {
  const passes = planPasses(model.architecture, sequences);
  const scores: TokenScores[] = [];
  try {
    for (const pass of passes) {
      scores.push(
        tf.tidy(() => scorePass(model, pass, hiddenStates(model, pass.tiers), temperature)),
      );
      await setImmediate();
    }
    return tf.tidy(() => unpack(passes, scores, shape));
  } finally {
    tf.dispose(scores);
  }
}

/** `[B,T]` scores, differentiable in the model's variables for as long as `trace` lives. */
export function tracedScore(
  model: Model,
  { sequences, shape }: SequenceBatch,
  temperature: number,
  trace: Trace,
  savingLimit = maxSaved,
): TokenScores {
  const passes = planPasses(model.architecture, sequences);
  let saved = 0;
  const scores = passes.map((pass) => {
    const more = savedValues(model.architecture, pass);
    const recompute = saved + more > savingLimit;
    if (!recompute) saved += more;
    const hidden = tracedHiddenStates(model, pass.tiers, trace, recompute);
    return scorePass(model, pass, hidden, temperature);
  });
  return unpack(passes, scores, shape);
}
