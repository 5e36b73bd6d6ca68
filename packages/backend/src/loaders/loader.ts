import { messageOf } from '@polopt/core/internal';
import * as tf from '@tensorflow/tfjs';

import type { BackendName } from '../names.js';

/** Gets one backend ready for `tf.setBackend` and describes its device, or throws. */
export type Loader = () => Promise<string> | string;

/** Why a backend cannot be used, and what to do about it. Each is one sentence. */
export class Obstacle extends Error {
  constructor(
    readonly problem: string,
    readonly fix: string,
    options?: ErrorOptions,
  ) {
    super(`${problem} ${fix}`, options);
  }
}

/** The first line of an error's message, to quote inside a sentence. */
export const gistOf = (error: unknown): string =>
  messageOf(error)
    .trim()
    .replace(/\.?\s*(\n[^]*)?$/, '');

/**
 * The one instance of a registered backend. Left to make it, `tf.setBackend` would print a failure
 * instead of throwing it, and leave no backend active.
 */
export async function instantiate(name: BackendName): Promise<tf.KernelBackend> {
  const { registry } = tf.engine();
  return (registry[name] ??= await tf.findBackendFactory(name)());
}
