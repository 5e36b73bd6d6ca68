import type { GroupOperation } from '@polopt/core/internal';
import type * as tf from '@tensorflow/tfjs';

import { runShader } from './program.js';

/**
 * `reduceGroups` with a thread per row. It compares ids in their own type, where the backend's
 * `equal` goes through float32 and so merges int32 ids that are close and above 2²⁴.
 */
export const reduceGroups: tf.KernelFunc = ({ inputs, attrs, backend }) => {
  const { values, groupIds } = inputs as { values: tf.Tensor; groupIds: tf.Tensor };
  const operation = attrs?.operation as GroupOperation;
  const [start, combine] =
    operation === 'sum'
      ? ['0.0', 'total + f32(values[row])']
      : ['f32(values[index])', 'max(total, f32(values[row]))'];
  const code = `
    fn main(index : i32) {
      if (index >= uniforms.size) { return; }
      var total = ${start};
      for (var row = 0; row < uniforms.size; row++) {
        if (groupIds[row] == groupIds[index]) { total = ${combine}; }
      }
      setOutputAtIndex(index, total);
    }`;
  const shader = {
    key: `${operation}Groups`,
    code,
    outputShape: values.shape,
    threads: values.size,
  };
  return runShader(backend, { values, groupIds }, shader);
};
