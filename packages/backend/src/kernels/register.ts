import { kernelNames } from '@polopt/core/internal';
import * as tf from '@tensorflow/tfjs';

import type { BackendName } from '../names.js';
import { reduceGroupsOnHost } from './reduce-groups.js';
import { reduceGroupsOnWebGpu } from './reduce-groups-webgpu.js';
import { reverseScanOnHost } from './reverse-scan.js';
import { reverseScanOnWebGpu } from './reverse-scan-webgpu.js';
import { scoreTokensNatively } from './score-tokens-native.js';

type Kernels = Partial<Record<keyof typeof kernelNames, tf.KernelFunc>>;

const onHost: Kernels = { reduceGroups: reduceGroupsOnHost, reverseScan: reverseScanOnHost };

/** Each backend's tuned kernels. Where one is missing, core runs its portable version. */
const tunedKernels: Record<BackendName, Kernels> = {
  tensorflow: { ...onHost, scoreTokens: scoreTokensNatively },
  webgpu: { reduceGroups: reduceGroupsOnWebGpu, reverseScan: reverseScanOnWebGpu },
  wasm: onHost,
  cpu: onHost,
};

/** Registers a backend's tuned kernels, leaving alone any that it already has. */
export function registerKernels(backendName: BackendName): void {
  for (const [operation, kernelFunc] of Object.entries(tunedKernels[backendName])) {
    const kernelName = kernelNames[operation as keyof Kernels];
    const registered = tf.getKernel(kernelName, backendName) as tf.KernelConfig | undefined;
    if (!registered) tf.registerKernel({ kernelName, backendName, kernelFunc });
  }
}
