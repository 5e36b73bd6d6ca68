import { kernelName, type Operation } from '@polopt/core/internal';
import * as tf from '@tensorflow/tfjs';

import type { BackendName } from '../names.js';

/** Tuned kernels. Where one is missing, its portable version runs. */
export type Kernels = Partial<Record<Operation, tf.KernelFunc>>;

/** Registers a backend's tuned kernels, leaving alone any that it already has. */
export function registerKernels(backendName: BackendName, kernels: Kernels): void {
  for (const [operation, kernelFunc] of Object.entries(kernels)) {
    const name = kernelName(operation as Operation);
    const registered = tf.getKernel(name, backendName) as tf.KernelConfig | undefined;
    if (!registered) tf.registerKernel({ kernelName: name, backendName, kernelFunc });
  }
}
