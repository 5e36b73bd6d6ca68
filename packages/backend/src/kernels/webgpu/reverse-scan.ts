import { sizeOf } from '@polopt/core/internal';
import type * as tf from '@tensorflow/tfjs';

import { lanes, runShader } from './program.js';

/**
 * `reverseScan` with a workgroup per row. Each thread sums its own stretch of the row, learns from
 * the later stretches what flows into it, and then writes its results.
 */
const code = `
  var<workgroup> stretches : array<vec2<f32>, ${lanes}>;

  fn main(index : i32) {
    let row = index / ${lanes};
    let lane = index % ${lanes};
    let width = uniforms.outShape[1];
    let length = select(0, (width + ${lanes - 1}) / ${lanes}, row < uniforms.outShape[0]);
    let first = row * width + lane * length;
    let last = row * width + min((lane + 1) * length, width) - 1;

    var own = vec2<f32>(0.0, 1.0);
    for (var i = last; i >= first; i--) {
      own = vec2<f32>(f32(values[i]) + f32(decays[i]) * own.x, f32(decays[i]) * own.y);
    }
    stretches[lane] = own;
    workgroupBarrier();

    var later = 0.0;
    for (var other = ${lanes - 1}; other > lane; other--) {
      later = stretches[other].x + stretches[other].y * later;
    }
    for (var i = last; i >= first; i--) {
      later = f32(values[i]) + f32(decays[i]) * later;
      setOutputAtIndex(i, later);
    }
  }`;

export const reverseScan: tf.KernelFunc = ({ inputs, backend }) => {
  const { values, decays } = inputs as { values: tf.Tensor; decays: tf.Tensor };
  const threads = sizeOf(values, 0) * lanes;
  return runShader(
    backend,
    { values, decays },
    { key: 'reverseScan', code, outputShape: values.shape, threads },
  );
};
