export { type ErrorCode, PoloptError } from './errors.js';
export {
  chunkedTokenLogProbs,
  type ChunkOptions,
  type ScoredTokens,
  tokenLogProbs,
  type TokenScores,
} from './log-probs.js';
export { groupMax, groupSum } from './ops/groups.js';
export {
  cumulativeSum,
  divideOrZero,
  gatherRows,
  linear,
  sqrtOrZero,
  zeroMasked,
} from './ops/safe.js';
export { stopGradient, withoutGradient } from './ops/tape.js';
export type {
  ChatMessage,
  Completion,
  Policy,
  Prompt,
  SampleRequest,
  SampleSettings,
  Sequences,
  UpdateSettings,
} from './policy.js';
export { sampleTokens, type SamplingOptions } from './sampling.js';
