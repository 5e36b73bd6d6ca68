/**
 * Language models that run and train in this process.
 *
 * @module
 */
export { loadPolicy, type LoadPolicyOptions, type LoraOptions } from './load.js';
export type { LocalPolicy } from './policy.js';
