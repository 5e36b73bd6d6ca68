/** What the command line needs for its embedded task. It is no part of the public API. */
export { createPolicy, type CreatePolicyOptions } from './create.js';
export type { DecoderPolicy } from './policy.js';
