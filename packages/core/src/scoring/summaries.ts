/** Figures of a position's whole distribution, which some steps read as columns. None has a gradient. */
import * as tf from '@tensorflow/tfjs';

import { sizeOf } from '../checks.js';
import { rowsThatFit } from '../device/limits.js';
import { rowsIn } from '../device/matrix.js';
import { chunksOf } from '../ops/safe.js';
import { withoutGradient } from '../ops/tape.js';
import { cooled, type Head, logitsOf } from './head.js';

/** Each by its column's name, from logits with the vocabulary on the last axis. */
export const summaries = {
  /** KL(uniform ‖ π). */
  selfCertainties: (logits: tf.Tensor): tf.Tensor => {
    const shifted = tf.sub(logits, tf.max(logits, -1, true));
    return tf.sub(tf.log(tf.mean(tf.exp(shifted), -1)), tf.mean(shifted, -1));
  },
  topProbs: (logits: tf.Tensor): tf.Tensor => tf.max(tf.softmax(logits), -1),
  runnerUpProbs: (logits: tf.Tensor): tf.Tensor =>
    tf.min(tf.topk(tf.softmax(logits), 2).values, -1),
  sumProbSquared: (logits: tf.Tensor): tf.Tensor => tf.sum(tf.square(tf.softmax(logits)), -1),
};

/** The name of one of {@link summaries}. */
export type Summary = keyof typeof summaries;

/** Some {@link summaries} of a head's positions, each `[N]`. It holds the logits of few at a time. */
export const summarizeHead = (
  { hidden, outputWeights, precision }: Head,
  names: readonly Summary[],
  temperature: number,
): tf.NamedTensorMap =>
  withoutGradient(() => {
    if (names.length === 0) return {};
    const states = cooled(hidden, temperature);
    const chunks = chunksOf(sizeOf(hidden, 0), rowsThatFit(64, rowsIn(outputWeights)));
    const parts = chunks.map((chunk) =>
      tf.tidy(() => {
        const logits = logitsOf(states, outputWeights, chunk, precision);
        return names.map((name) => summaries[name](logits));
      }),
    );
    return Object.fromEntries(
      names.map((name, i) => [name, tf.concat(parts.map((part) => part[i] as tf.Tensor))]),
    );
  });
