import * as tf from '@tensorflow/tfjs';

import { gistOf, instantiate, type Loader, Obstacle } from './loader.js';

/**
 * Emscripten installs two process-wide handlers that rethrow. They would kill a program that handles
 * its own errors, and turn any other crash into exit code 7. They have no name, only their source.
 */
function removeCrashHandlers(): void {
  for (const listener of process.listeners('uncaughtException')) {
    if (String(listener).includes('ex instanceof ExitStatus')) {
      process.off('uncaughtException', listener);
    }
  }
  for (const listener of process.listeners('unhandledRejection')) {
    if (String(listener) === 'function (reason) { throw reason; }') {
      process.off('unhandledRejection', listener);
    }
  }
}

export const loadWasm: Loader = async () => {
  try {
    await import('@tensorflow/tfjs-backend-wasm');
    await instantiate('wasm');
  } catch (cause) {
    throw new Obstacle(
      `WebAssembly did not start (${gistOf(cause)}).`,
      'Reinstall @tensorflow/tfjs-backend-wasm, and run Node without --jitless.',
      { cause },
    );
  } finally {
    removeCrashHandlers();
  }
  const simd = await tf.env().getAsync('WASM_HAS_SIMD_SUPPORT');
  return `CPU (WebAssembly${simd ? ' with SIMD' : ''}, one thread)`;
};
