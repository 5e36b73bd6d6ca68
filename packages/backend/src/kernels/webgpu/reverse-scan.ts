import { sizeOf } from '@polopt/core/internal';
import type * as tf from '@tensorflow/tfjs';
import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';

const lanes = 64;

/**
 * `reverseScan` with a workgroup per row. Each thread sums its own stretch of the row, learns from
 * the later stretches what flows into it, and then writes its results.
 */
const shader = `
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

export const reverseScanOnWebGpu: tf.KernelFunc = ({ inputs, backend }) => {
  const { values, decays } = inputs as { values: tf.Tensor; decays: tf.Tensor };
  const program: Parameters<WebGPUBackend['runWebGPUProgram']>[0] = {
    shaderKey: 'poloptReverseScan',
    variableNames: ['values', 'decays'],
    outputShape: values.shape,
    size: true,
    workgroupSize: [lanes, 1, 1],
    dispatchLayout: { x: [0, 1] },
    dispatch: [sizeOf(values, 0), 1, 1],
    getUserCode: () => shader,
  };
  return (backend as Pick<WebGPUBackend, 'runWebGPUProgram'>).runWebGPUProgram(
    program,
    [values, decays],
    'float32',
  );
};
