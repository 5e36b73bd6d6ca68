/** What a model says of given responses: log-probs, entropies, values and exact KL. */
import { gatherRows, type TokenScores, withoutGradient } from '@polopt/core';
import {
  attempt,
  chunkedExactKl,
  deriveSeed,
  type Head,
  pause,
  scoped,
  scoreHead,
  type Sequence,
  summarizeHead,
  type Summary,
} from '@polopt/core/internal';
import * as tf from '@tensorflow/tfjs';

import { largestActivation, promptTree, splitIntoPasses, stagesOf } from './memory/batching.js';
import type { Limits } from './memory/budget.js';
import { at, largest, sum } from './lists.js';
import type { Architecture, Weights } from './model/architecture.js';
import { hiddenStates, type Model, outputWeights, tracedHiddenStates } from './model/decoder.js';
import type { Trace } from './model/layer.js';
import type { Noise } from './model/noise.js';
import type { Tier } from './model/attention/packing.js';
import { attentionStreams } from './model/attention/spans.js';
import { valuesFrom } from './model/value-head.js';
import type { JointBatch } from './side-sequences.js';
import type { Fit } from './training/pieces.js';

/** A model, and what else to score with. Each extra part adds one output. */
export type Scorer = {
  readonly model: Model;
  readonly temperature: number;
  readonly limits: Limits;
  /** Gives `values`. */
  readonly valueHead?: Weights;
  /** Gives `refKl`, KL(model ‖ reference). */
  readonly reference?: Model;
  /** Gives `oldKl`, KL(old ‖ model), with no gradient. */
  readonly old?: Model;
  /** Each gives the output of its name, with no gradient. */
  readonly summaries?: readonly Summary[];
};

/** The outputs of a {@link Scorer}. */
export type Scores = TokenScores & tf.NamedTensorMap;

/** The part of a sequence's response from token `start` on. The tokens before that are in its prompt. */
type Part = Sequence & { readonly start: number };

/** The parts of some sequences in each of {@link stagesOf}. */
const partsByStage = (architecture: Architecture, sequences: readonly Sequence[]): Part[][] =>
  stagesOf(architecture).map((endFor, stage, all) =>
    sequences.flatMap(({ index, prompt, response }) => {
      const start = all[stage - 1]?.(prompt.length) ?? 0;
      const own = response.slice(start, endFor(prompt.length));
      if (own.length === 0) return [];
      return { index, start, prompt: prompt.concat(response.slice(0, start)), response: own };
    }),
  );

/** Sequences that run through the decoder together. */
export type Pass = {
  readonly tiers: readonly Tier[];
  /** In the order of the last tier. */
  readonly sequences: readonly Part[];
};

/** The passes that cover every response token. This is the one place that shifts by a position. */
export function planPasses(
  architecture: Architecture,
  sequences: readonly Sequence[],
  limits: Limits,
): Pass[] {
  const passes = partsByStage(architecture, sequences).flatMap((parts) =>
    splitIntoPasses(
      parts,
      ({ response }) => response.length,
      (size) => largestActivation(architecture, size) <= limits.activation,
    ),
  );
  return passes.map((rows) => {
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
  const keys = attentionStreams() ? 0 : sum(lengths.map(largest));
  return layers * (sum(lengths.flat()) * (6 * width + 2 * mlpWidth) + cells * heads * keys);
}

/** How many passes {@link tracedScore} takes for some sequences, and whether it recomputes none. */
export const fitWithin =
  (architecture: Architecture, limits: Limits): Fit =>
  ({ sequences }) => {
    const saved = planPasses(architecture, sequences, limits).map((pass) =>
      savedValues(architecture, pass),
    );
    return { savesAll: sum(saved) <= limits.saved, passes: saved.length };
  };

/** The scores of a pass's response tokens, packed, given the hidden states of all its tokens. */
function scorePass(scorer: Scorer, pass: Pass, all: tf.Tensor): Scores {
  const { model, temperature, limits, valueHead, reference, old, summaries = [] } = scorer;
  const targets = pass.sequences.flatMap(({ response }) => response);
  const headOf = (decoder: Model, hidden = hiddenStates(decoder, pass.tiers)): Head => ({
    hidden: tf.slice(hidden, at(hidden.shape, 0) - targets.length),
    outputWeights: outputWeights(decoder),
    precision: decoder.precision,
  });
  const own = headOf(model, all);
  return {
    ...scoreHead(own, tf.tensor1d(targets, 'int32'), { temperature, chunkSize: limits.headRows }),
    ...(valueHead && { values: valuesFrom(valueHead, own.hidden) }),
    ...(reference && { refKl: chunkedExactKl(own, headOf(reference), { temperature }) }),
    ...(old && { oldKl: withoutGradient(() => chunkedExactKl(headOf(old), own, { temperature })) }),
    ...summarizeHead(own, summaries, temperature),
  };
}

/** Moves the packed scores of all passes to their places in `[B,T]`, with 0 elsewhere. */
function unpack(
  { valueHead, reference, old, summaries = [] }: Scorer,
  passes: readonly Pass[],
  scores: readonly Scores[],
  { shape: [rows, width], apart = (all) => all }: JointBatch,
): Scores {
  const sources = new Int32Array(rows * width);
  let source = 1;
  for (const { index, start, response } of passes.flatMap((pass) => pass.sequences)) {
    response.forEach((_, position) => (sources[index * width + start + position] = source++));
  }
  const indices = tf.tensor(sources, [rows, width], 'int32');
  const place = (name: string): tf.Tensor =>
    gatherRows(tf.concat([tf.zeros([1]), ...scores.flatMap((part) => part[name] ?? [])]), indices);
  return apart({
    logProbs: place('logProbs'),
    entropies: place('entropies'),
    ...(valueHead && { values: place('values') }),
    ...(reference && { refKl: place('refKl') }),
    ...(old && { oldKl: place('oldKl') }),
    ...Object.fromEntries(summaries.map((name) => [name, place(name)])),
  });
}

/** `[B,T]` scores with no gradient. */
export function score(scorer: Scorer, batch: JointBatch): Promise<Scores> {
  const { model, limits } = scorer;
  const passes = planPasses(model.architecture, batch.sequences, limits);
  return scoped(async (own) => {
    const scores = own<Scores[]>([]);
    for (const pass of passes) {
      const run = (): Scores => scorePass(scorer, pass, hiddenStates(model, pass.tiers));
      scores.push(await attempt(() => tf.tidy(run)));
      await pause();
    }
    return attempt(() => tf.tidy(() => unpack(scorer, passes, scores, batch)));
  });
}

/**
 * `[B,T]` scores, differentiable in the model's variables for as long as `trace` lives. With `noise`,
 * all of them are the perturbed model's. A token that rows share is computed, and so perturbed, once.
 */
export function tracedScore(
  scorer: Scorer & { readonly noise?: Noise | undefined },
  batch: JointBatch,
  trace: Trace,
): Scores {
  const { model, limits, noise } = scorer;
  const passes = planPasses(model.architecture, batch.sequences, limits);
  let saved = 0;
  const scores = passes.map((pass, index) => {
    const more = savedValues(model.architecture, pass);
    const recompute = saved + more > limits.saved;
    if (!recompute) saved += more;
    const ownNoise = noise && { ...noise, seed: deriveSeed(noise.seed, index) };
    const hidden = tracedHiddenStates(model, pass.tiers, trace, recompute, ownNoise);
    return scorePass(scorer, pass, hidden);
  });
  return unpack(scorer, passes, scores, batch);
}
