import * as tf from '@tensorflow/tfjs';
import { z } from 'zod';

import { checkShapes, sizeOf } from './checks.js';
import { PoloptError } from './errors.js';
import { cooled } from './ops/head.js';
import { tunedOr } from './ops/kernels.js';
import { toFloat } from './ops/safe.js';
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

/** An exponential waiting time for each of `width` contestants in each row. */
function clocksFrom(streams: readonly (() => number)[], width: number): tf.Tensor {
  const clocks = new Float32Array(streams.length * width);
  streams.forEach((next, row) => {
    for (let i = 0; i < width; i++) clocks[row * width + i] = -Math.log(next());
  });
  return tf.tensor(clocks, [streams.length, width]);
}

/** Draws an index per row in proportion to `weights`: the first of the clocks to ring. */
const race = (weights: tf.Tensor, clocks: tf.Tensor): tf.Tensor =>
  tf.argMax(tf.div(weights, clocks), 1);

/**
 * The portable `drawTokens`. It draws a block of tokens and then a place in it, which needs few random
 * numbers, and no running sum, whose rounding would starve rare tokens. A kernel may give float32 ids.
 */
function portableDrawTokens(
  inputs: Record<'logits' | 'blockClocks' | 'placeClocks', tf.Tensor>,
): tf.Tensor {
  const { logits, blockClocks, placeClocks } = inputs;
  const [rows, blocks, width] = [sizeOf(logits, 0), sizeOf(blockClocks, 1), sizeOf(placeClocks, 1)];
  const spare = blocks * width - sizeOf(logits, 1);
  const probabilities = tf.softmax(logits);
  const padded =
    spare === 0 ? probabilities : tf.concat([probabilities, tf.zeros([rows, spare])], 1);
  const table = tf.reshape(padded, [rows * blocks, width]);

  const block = race(tf.reshape(tf.sum(table, 1), [rows, blocks]), blockClocks);
  const firstBlocks = tf.range(0, rows * blocks, blocks, 'int32');
  const place = race(tf.gather(table, tf.add(firstBlocks, block)), placeClocks);
  return tf.add(tf.mul(block, tf.scalar(width, 'int32')), place);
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
    const [width, streams] = [Math.min(blockSize, vocabulary), seeds.map(uniformStream)];
    const inputs = {
      logits: cooled(toFloat(logits), temperature),
      blockClocks: clocksFrom(streams, Math.ceil(vocabulary / width)),
      placeClocks: clocksFrom(streams, width),
    };
    return tf.cast(
      tunedOr('drawTokens', inputs, {}, () => portableDrawTokens(inputs)),
      'int32',
    );
  });
}
