/** Gaussian noise with a learnable scale on the input of each block (arXiv 2603.19470). */
import { uniformStream } from '@polopt/core/internal';
import * as tf from '@tensorflow/tfjs';

import type { Layer, Pullback } from './layer.js';

/** The noise of one forward pass. */
export type Noise = {
  /** ω, the log of the standard deviation: a `[1]` for each block. */
  readonly logScales: readonly tf.Tensor[];
  readonly seed: number;
};

/** Box and Muller's transform of our own generator, so that every backend draws the same. */
export function standardNormal(shape: readonly number[], seed: number): tf.Tensor {
  const next = uniformStream(seed);
  const values = new Float32Array(tf.util.sizeFromShape([...shape]));
  for (let i = 0; i < values.length; i += 2) {
    const [radius, angle] = [Math.sqrt(-2 * Math.log(next())), 2 * Math.PI * next()];
    values[i] = radius * Math.cos(angle);
    if (i + 1 < values.length) values[i + 1] = radius * Math.sin(angle);
  }
  return tf.tensor(values, [...shape]);
}

/** `x + exp(ω)·ξ`. The seed alone decides ξ, so a block that is recomputed sees the same. */
export const perturbation =
  (logScale: tf.Tensor, seed: number): Layer =>
  (x, trace) => {
    const added = trace.save(tf.mul(standardNormal(x.shape, seed), tf.exp(logScale)));
    const pullback: Pullback = (dy, gradients) => {
      gradients.set(logScale, () => tf.sum(tf.sum(tf.mul(dy, added), 1), 0, true));
      return dy;
    };
    return [tf.add(x, added), pullback];
  };
