/** Compares a backend's tuned kernels with their portable versions. */
import * as tf from '@tensorflow/tfjs';

import { kernelName, type Operation } from '../src/ops/kernels.js';
import { uniformStream } from '../src/random.js';
import { expectClose, expectNoLeak } from './expect.js';

/** Runs `compute` with none of polopt's kernels registered. */
export async function portably<Result>(compute: () => Result | Promise<Result>) {
  const ours = tf
    .getKernelsForBackend(tf.getBackend())
    .filter((kernel) => kernel.kernelName.startsWith(kernelName('' as Operation)));
  for (const kernel of ours) tf.unregisterKernel(kernel.kernelName, kernel.backendName);
  try {
    return await compute();
  } finally {
    ours.forEach(tf.registerKernel);
  }
}

/** Passes if `compute` gives the same tensors with and without the kernels, and leaks nothing. */
export const expectAsPortable = (compute: () => tf.Tensor[], tolerance?: number) =>
  expectNoLeak(async () => {
    const [tuned, portable] = [tf.tidy(compute), await portably(() => tf.tidy(compute))];
    for (const [i, tensor] of tuned.entries()) await expectClose(tensor, portable[i]!, tolerance);
    return [tuned, portable];
  });

/** Repeatable values within ±`scale`. */
export function noise(shape: number[], seed: number, scale = 1) {
  const next = uniformStream(seed);
  return tf.tensor(
    new Float32Array(tf.util.sizeFromShape(shape)).map(() => scale * (2 * next() - 1)),
    shape,
  );
}
