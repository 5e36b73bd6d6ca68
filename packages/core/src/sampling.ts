import * as tf from '@tensorflow/tfjs';
import { z } from 'zod';

import { checkShapes, sizeOf } from './checks.js';
import { PoloptError } from './errors.js';
import { withoutGradient } from './ops/tape.js';
import { parse } from './options.js';
import { deriveSeed, uniformStream } from './random.js';

const seed = z.int().nonnegative();
const sampling = z.strictObject({
  /** One seed for the batch, or one per row, which makes a row's draw independent of its place. */
  seed: z.union([seed, z.array(seed)]),
  /** Divides the logits; 0 takes the likeliest token. Default 1. */
  temperature: z.number().nonnegative().default(1),
});

/** Options of {@link sampleTokens}. */
export type SamplingOptions = z.input<typeof sampling>;

const blockSize = 128;

/** Draws an index per row in proportion to `weights`: the first of exponential clocks to ring. */
function race(weights: tf.Tensor, streams: readonly (() => number)[]): tf.Tensor {
  const width = sizeOf(weights, 1);
  const clocks = new Float32Array(weights.size);
  streams.forEach((next, row) => {
    for (let i = 0; i < width; i++) clocks[row * width + i] = -Math.log(next());
  });
  return tf.argMax(tf.div(weights, tf.tensor(clocks, weights.shape)), 1);
}

/**
 * Draws one int32 token for each row of `logits [N,V]`.
 *
 * Rows are independent, a seed repeats on every backend, and a token at −Infinity is never drawn.
 * `tf.multinomial` gives all rows one random number on cpu and ignores its seed on the native backend.
 */
export function sampleTokens(
  input: { readonly logits: tf.Tensor },
  options: SamplingOptions,
): tf.Tensor {
  const { seed, temperature } = parse('sampleTokens', sampling, options);
  checkShapes('sampleTokens', input, { logits: 'N V' });
  const { logits } = input;
  const [rows, vocabulary] = [sizeOf(logits, 0), sizeOf(logits, 1)];
  const seeds = Array.isArray(seed)
    ? seed
    : Array.from({ length: rows }, (_, row) => deriveSeed(seed, row));
  if (seeds.length !== rows) {
    throw new PoloptError(
      'INVALID_OPTION',
      `sampleTokens: got ${seeds.length} seeds for ${rows} rows. Give one seed, or one per row.`,
    );
  }

  return withoutGradient(() => {
    if (temperature === 0) return tf.argMax(logits, 1);
    // Drawing a block and then a token in it needs few random numbers, and no running sum, whose
    // rounding would starve rare tokens.
    const width = Math.min(blockSize, vocabulary);
    const blocks = Math.ceil(vocabulary / width);
    const probabilities = tf.softmax(temperature === 1 ? logits : tf.div(logits, temperature));
    const spare = blocks * width - vocabulary;
    const padded =
      spare === 0 ? probabilities : tf.concat([probabilities, tf.zeros([rows, spare])], 1);
    const table = tf.reshape(padded, [rows * blocks, width]);
    const streams = seeds.map(uniformStream);

    const block = race(tf.reshape(tf.sum(table, 1), [rows, blocks]), streams);
    const firstBlocks = tf.range(0, rows * blocks, blocks, 'int32');
    const offset = race(tf.gather(table, tf.add(firstBlocks, block)), streams);
    return tf.add(tf.mul(block, tf.scalar(width, 'int32')), offset);
  });
}
