/** What other algorithm packages build on. It is no part of the public API. */
export { clipOption, clippedHook, clipSchema } from './clipped-surrogate.js';
export { estimators } from './kl.js';
export { driftMetrics, policyGradientHook } from './plain-surrogates.js';
export { returnsSchema, rewardsPerToken } from './returns.js';
export { keepUnscored } from './unscored.js';
