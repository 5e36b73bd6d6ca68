import type { GroupOperation } from '@polopt/core/internal';
import type * as tf from '@tensorflow/tfjs';
import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';

const workgroupSize = 64;

/**
 * `reduceGroups` with a thread per row. It compares ids in their own type, where the backend's
 * `equal` goes through float32 and so merges int32 ids that are close and above 2²⁴.
 */
export const reduceGroupsOnWebGpu: tf.KernelFunc = ({ inputs, attrs, backend }) => {
  const { values, groupIds } = inputs as { values: tf.Tensor; groupIds: tf.Tensor };
  const operation = attrs?.operation as GroupOperation;
  // A cast to float32 only relabels an integer buffer here, so each read converts.
  const [start, combine] =
    operation === 'sum'
      ? ['0.0', 'total + f32(values[row])']
      : ['f32(values[index])', 'max(total, f32(values[row]))'];
  const program: Parameters<WebGPUBackend['runWebGPUProgram']>[0] = {
    shaderKey: `poloptReduceGroups_${operation}`,
    variableNames: ['values', 'groupIds'],
    outputShape: values.shape,
    size: true,
    workgroupSize: [workgroupSize, 1, 1],
    dispatchLayout: { x: [0] },
    dispatch: [Math.ceil(values.size / workgroupSize), 1, 1],
    getUserCode: () => `
      fn main(index : i32) {
        if (index >= uniforms.size) { return; }
        var total = ${start};
        for (var row = 0; row < uniforms.size; row++) {
          if (groupIds[row] == groupIds[index]) { total = ${combine}; }
        }
        setOutputAtIndex(index, total);
      }`,
  };
  return (backend as Pick<WebGPUBackend, 'runWebGPUProgram'>).runWebGPUProgram(
    program,
    [values, groupIds],
    'float32',
  );
};
