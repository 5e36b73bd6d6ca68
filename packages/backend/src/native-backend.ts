import type * as tf from '@tensorflow/tfjs';

/** An attribute of a TensorFlow op. `type` is one of the binding's `TF_ATTR_*` constants. */
export type OpAttribute = { name: string; type: number; value: number | boolean };

/** What we use of tfjs-node's backend. Its own types cannot be imported, as it may be absent. */
export type NativeBackend = tf.KernelBackend & {
  readonly isUsingGpuDevice: boolean;
  readonly binding: { readonly TF_Version: string; readonly TF_ATTR_TYPE: number };
  getDTypeInteger(dtype: tf.DataType): number;
  executeMultipleOutputs(
    op: string,
    attributes: OpAttribute[],
    inputs: tf.Tensor[],
    outputs: number,
  ): tf.Tensor[];
};
