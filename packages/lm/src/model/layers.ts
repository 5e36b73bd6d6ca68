/** The layers that treat each token on its own. */
import { product, transposedTimes, tunedOr } from '@polopt/core/internal';
import * as tf from '@tensorflow/tfjs';

import type { Layer, Pullback } from './layer.js';

/** `x·weight + bias + scale·x·down·up`. See `lora.ts` for the adapter's layout. */
export function projection(parameters: {
  readonly weight: tf.Tensor;
  readonly bias: tf.Tensor | undefined;
  readonly adapter:
    { down: tf.Tensor; up: tf.Tensor; scale: number; mask: tf.Tensor | undefined } | undefined;
}): Layer {
  const { weight, bias, adapter } = parameters;
  const plain: Layer = (x, trace) => {
    const input = weight instanceof tf.Variable ? trace.save(x) : x;
    const y = product(x, weight);
    const pullback: Pullback = (dy, gradients) => {
      gradients.set(weight, () => transposedTimes(input, dy));
      gradients.set(bias, () => tf.sum(dy, 0));
      return product(dy, weight, { transposeB: true });
    };
    return [bias ? tf.add(y, bias) : y, pullback];
  };
  if (!adapter) return plain;

  const { down, up, scale, mask } = adapter;
  return (x, trace) => {
    const [y, throughWeight] = plain(x, trace);
    const input = trace.save(x);
    const narrow = trace.save(product(x, down, { scale }));
    const pullback: Pullback = (dy, gradients) => {
      const dNarrow = product(dy, up, { transposeB: true, scale });
      gradients.set(down, () => transposedTimes(input, dNarrow));
      gradients.set(up, () => {
        const dense = transposedTimes(narrow, dy);
        return mask ? tf.mul(dense, mask) : dense;
      });
      return product(dNarrow, down, { transposeB: true, addend: throughWeight(dy, gradients) });
    };
    return [product(narrow, up, { addend: y }), pullback];
  };
}

const rowMeans = (x: tf.Tensor): tf.Tensor => tf.mean(x, 1, true);

/** `gain · x / √(mean(x²) + ε)`. */
export const rmsNorm =
  (gain: tf.Tensor, epsilon: number): Layer =>
  (input, trace) => {
    const x = trace.save(input);
    const scaleOf = (): tf.Tensor => tf.rsqrt(tf.add(rowMeans(tf.mul(x, x)), epsilon));
    const pullback: Pullback = (dy, gradients) => {
      gradients.set(gain, () => tf.sum(tf.mul(dy, tf.mul(x, scaleOf())), 0));
      return tunedOr('rmsNormGradient', { x, gain, dy }, { epsilon }, () => {
        const scale = scaleOf();
        const [unit, dUnit] = [tf.mul(x, scale), tf.mul(dy, gain)];
        return tf.mul(tf.sub(dUnit, tf.mul(unit, rowMeans(tf.mul(dUnit, unit)))), scale);
      });
    };
    const y = tunedOr('rmsNorm', { x, gain }, { epsilon }, () =>
      tf.mul(tf.mul(x, scaleOf()), gain),
    );
    return [y, pullback];
  };

/** {@link rmsNorm} of the centred row, plus a bias. */
export const layerNorm =
  (gain: tf.Tensor, bias: tf.Tensor, epsilon: number): Layer =>
  (x, trace) => {
    const centred = (rows: tf.Tensor): tf.Tensor => tf.sub(rows, rowMeans(rows));
    const [y, throughNorm] = rmsNorm(gain, epsilon)(centred(x), trace);
    const pullback: Pullback = (dy, gradients) => {
      gradients.set(bias, () => tf.sum(dy, 0));
      return centred(throughNorm(dy, gradients));
    };
    return [tf.add(y, bias), pullback];
  };

/** `gate · σ(gate) · value`, where `x` is `[gate, value]` side by side. */
export const swiGlu: Layer = (input, trace) => {
  const x = trace.save(input);
  const halves = (): [gate: tf.Tensor, value: tf.Tensor] =>
    tf.split(x, 2, 1) as [tf.Tensor, tf.Tensor];
  const pullback: Pullback = (dy) =>
    tunedOr('swiGluGradient', { x, dy }, {}, () => {
      const [gate, value] = halves();
      const sigmoid = tf.sigmoid(gate);
      const silu = tf.mul(gate, sigmoid);
      const slope = tf.add(sigmoid, tf.mul(silu, tf.sub(1, sigmoid)));
      return tf.concat([tf.mul(tf.mul(dy, value), slope), tf.mul(dy, silu)], 1);
    });
  const y = tunedOr('swiGlu', { x }, {}, () => {
    const [gate, value] = halves();
    return tf.mul(tf.mul(gate, tf.sigmoid(gate)), value);
  });
  return [y, pullback];
};

const geluLinear = 2 * Math.sqrt(2 / Math.PI);
const geluCubic = 0.044715 * geluLinear;

/** GELU's tanh approximation, written as `x · σ(a·x + b·x³)`: tanh overflows on some GPUs. */
export const gelu: Layer = (input, trace) => {
  const x = trace.save(input);
  const cubic = (b: number): tf.Tensor => tf.mul(x, tf.add(geluLinear, tf.mul(b, tf.mul(x, x))));
  const pullback: Pullback = (dy) => {
    const sigmoid = tf.sigmoid(cubic(geluCubic));
    const growth = tf.mul(tf.sub(1, sigmoid), cubic(3 * geluCubic));
    return tf.mul(dy, tf.mul(sigmoid, tf.add(1, growth)));
  };
  return [tf.mul(x, tf.sigmoid(cubic(geluCubic))), pullback];
};
