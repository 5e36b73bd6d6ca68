/**
 * Language models that are sampled and trained on a server, through the Tinker API.
 *
 * @module polopt/remote
 */
export { connectPolicy, type ConnectPolicyOptions } from './connect.js';
export type { RemotePolicy } from './policy.js';
