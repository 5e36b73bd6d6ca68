import * as tf from '@tensorflow/tfjs';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';

import type { NativeBackend } from '../native-backend.js';
import { bindingIn, findPackage, installNativePackage, nativePackage } from '../native-package.js';
import { gistOf, type Loader, Obstacle } from './loader.js';

/** `require` rather than `import`, which would remember a failure that `polopt setup` then mends. */
const load = createRequire(import.meta.url);

/** tfjs-node calls two functions that Node 23 removed. */
function restoreRemovedUtilities(): void {
  const util = load('node:util') as Record<string, unknown>;
  util.isNullOrUndefined ??= (value: unknown): boolean => value === null || value === undefined;
  util.isArray ??= Array.isArray;
}

/** What libtensorflow reads from the environment to keep its start-up notes to itself. */
const quietLog = '2';

export const loadNative: Loader = () => {
  const folder = findPackage(nativePackage);
  if (folder === undefined) {
    throw new Obstacle(
      `${nativePackage} is not installed.`,
      `Run "${installNativePackage}", then "polopt setup".`,
    );
  }
  if (!existsSync(bindingIn(folder))) {
    throw new Obstacle('The native binding is not built.', 'Run "polopt setup".');
  }
  process.env.TF_CPP_MIN_LOG_LEVEL ??= quietLog;
  restoreRemovedUtilities();
  try {
    load(nativePackage);
  } catch (cause) {
    throw new Obstacle(
      `The native binding does not load (${gistOf(cause)}).`,
      'Run "polopt setup" to build it again.',
      { cause },
    );
  }
  const { binding, isUsingGpuDevice } = tf.findBackend('tensorflow') as NativeBackend;
  return `${isUsingGpuDevice ? 'GPU' : 'CPU'} (libtensorflow ${binding.TF_Version})`;
};
