import type * as tf from '@tensorflow/tfjs';
import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';

/** Threads in a workgroup. Every adapter allows 128. */
export const lanes = 128;

/**
 * A compute shader. Its inputs are arrays under their own names, and their shapes are uniforms such as
 * `logitsShape`. A cast to float32 only relabels an integer buffer here, so each read must convert.
 */
export type Shader = {
  readonly key: string;
  /** WGSL with a `fn main(index : i32)`, where `index` counts threads over all workgroups. */
  readonly code: string;
  readonly outputShape: number[];
  readonly threads: number;
};

/** Runs a shader with one float32 output. TensorFlow.js folds a long dispatch within the adapter's limit. */
export const runShader = (
  backend: unknown,
  inputs: Record<string, tf.TensorInfo>,
  { key, code, outputShape, threads }: Shader,
): tf.TensorInfo =>
  (backend as Pick<WebGPUBackend, 'runWebGPUProgram'>).runWebGPUProgram(
    {
      shaderKey: `polopt_${key}`,
      variableNames: Object.keys(inputs),
      outputShape,
      size: true,
      workgroupSize: [lanes, 1, 1],
      dispatchLayout: { x: outputShape.map((_, axis) => axis) },
      dispatch: [Math.ceil(threads / lanes), 1, 1],
      getUserCode: () => code,
    },
    Object.values(inputs),
    'float32',
  );

/** WGSL that folds `mine` over a workgroup by `combine`, and leaves the result in `name[0]`. */
export const reduceWorkgroup = (name: string, mine: string, combine: string): string => `
  workgroupBarrier();
  ${name}[lane] = ${mine};
  workgroupBarrier();
  for (var half = ${lanes / 2}; half > 0; half /= 2) {
    if (lane < half) { ${name}[lane] = ${combine}(${name}[lane], ${name}[lane + half]); }
    workgroupBarrier();
  }`;
