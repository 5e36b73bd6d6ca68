import { type LocalPolicy, StorablePolicy } from './storable-policy.js';
import { type CreatePolicyOptions, untrainedParts } from './untrained.js';

/** {@link createPolicy}, with the members that are not public. Its one end id is `endTokens[0]`. */
export const createDecoder = (options: CreatePolicyOptions): StorablePolicy =>
  new StorablePolicy(untrainedParts('createPolicy', options));

/**
 * Makes a small, untrained Llama over your own characters or words, on the active backend. It
 * downloads nothing, and all its weights are trained.
 *
 * The reference policy is the model as it is made. To stay near a later one, such as the result of
 * `trainSft`, open that with `loadPolicy`.
 *
 * @example
 * ```ts
 * const vocabulary = ['yes', 'no', 'is', 'it', 'raining'];
 * const size = { layers: 1, width: 32, heads: 2, maxLength: 8 };
 * const policy = createPolicy({ vocabulary, unit: 'word', ...size });
 * console.log(policy.encode('is it raining')); // [2, 3, 4]
 * policy.dispose();
 * ```
 */
export const createPolicy = (options: CreatePolicyOptions): LocalPolicy => createDecoder(options);
