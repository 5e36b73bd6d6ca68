/** Log-probs with entropies, and their gradient. Each reads a row of logits once. */
import { sizeOf } from '@polopt/core/internal';
import * as tf from '@tensorflow/tfjs';

import { lanes, reduceWorkgroup, runShader } from './program.js';

/**
 * A workgroup per row. A summary is the largest logit m of some tokens, Σ e^(x − m) and
 * Σ e^(x − m)·(x − m). Two merge by rescaling, so the largest need not be known first.
 */
const forward = `
  var<workgroup> summaries : array<vec3<f32>, ${lanes}>;
  const lowest = -3.4028234e38;

  fn rescaled(summary : vec3<f32>, largest : f32) -> vec2<f32> {
    let drop = max(summary.x - largest, -1e4);
    return exp(drop) * vec2<f32>(summary.y, summary.z + drop * summary.y);
  }

  fn merged(a : vec3<f32>, b : vec3<f32>) -> vec3<f32> {
    let largest = max(a.x, b.x);
    return vec3<f32>(largest, rescaled(a, largest) + rescaled(b, largest));
  }

  fn main(index : i32) {
    let row = index / ${lanes};
    let lane = index % ${lanes};
    let isRow = row < uniforms.logitsShape[0];
    let width = select(0, uniforms.logitsShape[1], isRow);
    var own = vec3<f32>(lowest, 0.0, 0.0);
    // In stretches, or a flat tail of many tokens would be lost beside the top one.
    for (var start = lane; start < width; start += ${16 * lanes}) {
      var stretch = vec3<f32>(lowest, 0.0, 0.0);
      for (var at = start; at < min(start + ${16 * lanes}, width); at += ${lanes}) {
        let logit = f32(logits[row * width + at]);
        // max() may drop a NaN, so it goes into the sum instead.
        stretch = merged(stretch, vec3<f32>(max(logit, lowest), select(1.0, logit, isnan(logit)), 0.0));
      }
      own = merged(own, stretch);
    }
    ${reduceWorkgroup('summaries', 'own', 'merged')}
    if (lane == 0 && isRow) {
      let all = summaries[0];
      let logSum = select(log(all.y), all.y, isnan(all.y));
      let chosen = f32(logits[row * width + i32(tokens[row])]);
      setOutputAtIndex(4 * row, chosen - all.x - logSum);
      setOutputAtIndex(4 * row + 1, logSum - all.z / all.y);
      setOutputAtIndex(4 * row + 2, all.x);
      setOutputAtIndex(4 * row + 3, logSum);
    }
  }`;

const perThread = 4;

const backward = `
  fn main(index : i32) {
    let width = uniforms.logitsShape[1];
    let first = index / ${lanes} * ${lanes * perThread} + index % ${lanes};
    for (var at = first; at < min(first + ${lanes * perThread}, uniforms.size); at += ${lanes}) {
      let row = at / width;
      let logProb = max(f32(logits[at]) - memo[4 * row + 2], -1e4) - memo[4 * row + 3];
      let onehot = select(0.0, 1.0, at % width == i32(tokens[row]));
      setOutputAtIndex(at, f32(upstream[row]) * (onehot - exp(logProb)));
    }
  }`;

/** Its memo is `[N,4]`: the log-prob, the entropy, the largest logit and the log of the shifted sum. */
export const scoreTokens: tf.KernelFunc = ({ inputs, backend }) => {
  const { logits, tokens } = inputs as { logits: tf.Tensor; tokens: tf.Tensor };
  const rows = sizeOf(logits, 0);
  const shader = {
    key: 'scoreTokens',
    code: forward,
    outputShape: [rows, 4],
    threads: rows * lanes,
  };
  return tf.tidy(() => {
    const memo = tf
      .engine()
      .makeTensorFromTensorInfo(runShader(backend, { logits, tokens }, shader));
    const column = (at: number): tf.Tensor =>
      tf.reshape(tf.slice(memo, [0, at], [rows, 1]), [rows]);
    return [column(0), column(1), memo];
  });
};

export const logProbGradient: tf.KernelFunc = ({ inputs, backend }) => {
  const { logits } = inputs as { logits: tf.Tensor };
  const threads = Math.ceil(logits.size / (lanes * perThread)) * lanes;
  const shader = { key: 'logProbGradient', code: backward, outputShape: logits.shape, threads };
  return runShader(backend, inputs as tf.NamedTensorMap, shader);
};
