/**
 * A small language model that trains in a web page. It imports nothing from Node.
 *
 * @module polopt/browser
 */
import type { Policy } from '@polopt/core';

import { DecoderPolicy } from './policy.js';
import { type CreatePolicyOptions, untrainedParts } from './untrained.js';

export type { CreatePolicyOptions };

/** The part of a `Policy` that a loop of your own needs. It cannot be saved. */
export interface BrowserPolicy extends Pick<
  Policy,
  | 'outputs'
  | 'maxLength'
  | 'encode'
  | 'decode'
  | 'sample'
  | 'score'
  | 'accumulate'
  | 'step'
  | 'dispose'
> {
  /** A prompt and its given reply as ids, with the end id, for supervised training. */
  encodeReply: NonNullable<Policy['encodeReply']>;
  /** Remembers the weights as those that sampled the next batch, for the output `oldKl`. */
  snapshot(): void;
  /** Makes the current weights the reference, and clears the optimiser, as after a warm start. */
  resetReference(): void;
}

/**
 * Makes a small, untrained Llama over your own characters or words, on the active backend. From the
 * same options, `createPolicy` of `polopt/lm` makes the same model.
 *
 * @example
 * ```ts
 * const size = { layers: 2, width: 64, heads: 4, maxLength: 22 };
 * const policy = createBrowserPolicy({ vocabulary: Array.from('0123456789='), ...size });
 * const requests = [{ prompt: policy.encode('31415='), seed: 1 }];
 * const completions = await policy.sample(requests, { maxNewTokens: 12, temperature: 1 });
 * console.log(completions.map(({ tokens }) => policy.decode(tokens)));
 * policy.dispose();
 * ```
 */
export const createBrowserPolicy = (options: CreatePolicyOptions): BrowserPolicy =>
  new DecoderPolicy(untrainedParts('createBrowserPolicy', options));
