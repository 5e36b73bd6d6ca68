import * as tf from '@tensorflow/tfjs';
import type { EventEmitter } from 'node:events';

import { gistOf, instantiate, type Loader, Obstacle } from './loader.js';

/**
 * Emscripten installs process-wide handlers that rethrow. They would kill a program that handles its
 * own errors, and turn any other crash into exit code 7 with a line of generated source.
 */
async function withoutNewCrashHandlers(start: () => Promise<unknown>): Promise<void> {
  const emitter: EventEmitter = process;
  const events = ['uncaughtException', 'unhandledRejection'];
  const known = new Set(events.flatMap((event) => emitter.listeners(event)));
  // The handlers are installed some promise steps into the start, so they are told by their source.
  const isEmscriptens = (listener: object): boolean =>
    /instanceof ExitStatus|^function \(reason\) \{ throw reason; \}$/.test(
      Function.prototype.toString.call(listener),
    );
  try {
    await start();
  } finally {
    for (const event of events) {
      for (const listener of emitter.listeners(event)) {
        if (!known.has(listener) && isEmscriptens(listener)) {
          emitter.off(event, listener as () => void);
        }
      }
    }
  }
}

export const loadWasm: Loader = async () => {
  try {
    await import('@tensorflow/tfjs-backend-wasm');
    await withoutNewCrashHandlers(() => instantiate('wasm'));
  } catch (cause) {
    throw new Obstacle(
      `WebAssembly did not start (${gistOf(cause)}).`,
      'Reinstall @tensorflow/tfjs-backend-wasm, and run Node without --jitless.',
      { cause },
    );
  }
  const simd = await tf.env().getAsync('WASM_HAS_SIMD_SUPPORT');
  return `CPU (WebAssembly${simd ? ' with SIMD' : ''}, one thread)`;
};
