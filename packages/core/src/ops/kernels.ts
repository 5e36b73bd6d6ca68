/**
 * The hot operations that a backend may replace with a tuned kernel. Each has a portable version in
 * core, which runs where no kernel is registered and is the kernel's test oracle.
 */
import * as tf from '@tensorflow/tfjs';

/** Names under which to `tf.registerKernel`. Each portable version documents its contract. */
export const kernelNames = {
  scoreTokens: 'PoloptScoreTokens',
  reduceGroups: 'PoloptReduceGroups',
  reverseScan: 'PoloptReverseScan',
} as const;

/** Runs the active backend's kernel of that name, or else `portable`. Neither has a gradient. */
export function tunedOr<Outputs extends tf.Tensor | tf.Tensor[]>(
  name: (typeof kernelNames)[keyof typeof kernelNames],
  inputs: tf.NamedTensorMap,
  attrs: tf.NamedAttrMap,
  portable: () => Outputs,
): Outputs {
  const kernel = tf.getKernel(name, tf.getBackend()) as tf.KernelConfig | undefined;
  return kernel ? tf.engine().runKernel<Outputs>(name, inputs, attrs) : portable();
}
