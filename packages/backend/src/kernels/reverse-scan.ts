import { sizeOf } from '@polopt/core/internal';
import * as tf from '@tensorflow/tfjs';

/** `reverseScan` in one pass and float64, for backends whose tensors the host can read at once. */
export const reverseScanOnHost: tf.KernelFunc = ({ inputs }) => {
  const { values, decays } = inputs as { values: tf.Tensor; decays: tf.Tensor };
  const [x, d, width] = [values.dataSync(), decays.dataSync(), sizeOf(values, 1)];
  const y = new Float32Array(x.length);
  for (let start = 0; start < x.length; start += width) {
    let later = 0;
    for (let i = start + width - 1; i >= start; i--) {
      y[i] = later = (x[i] as number) + (d[i] as number) * later;
    }
  }
  return tf.tensor(y, values.shape);
};
