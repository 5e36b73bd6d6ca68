export { type ErrorCode, PoloptError } from './errors.js';
export {
  chunkedTokenLogProbs,
  type ChunkOptions,
  tokenLogProbs,
  type TokenScores,
} from './log-probs.js';
export { exactKl } from './exact-kl.js';
export { groupMax, groupSum } from './ops/groups.js';
export { rowMean } from './ops/rows.js';
export { reverseScan } from './ops/scan.js';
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
  Sampler,
  SampleRequest,
  SampleSettings,
  Sequences,
  UpdateSettings,
} from './policy.js';
export { sampleTokens, type SamplingOptions } from './sampling.js';
export { pipe } from 'fp-ts/lib/function.js';
export { type AdviceContext, advise, type Setup } from './advice.js';
export { type Algorithm, describe, type Description, type StepDescription } from './algorithm.js';
export type { Batch, BatchKind, Layout, Rollouts, Supplied } from './batch.js';
export { concatRollouts } from './concat.js';
export type {
  Curriculum,
  CurriculumChoice,
  CurriculumData,
  CurriculumRequest,
  CurriculumStart,
  PromptOutcome,
} from './curriculum.js';
export { type GradientOptions, gradients, type Grads, lossAndGradient } from './gradients.js';
export { type Loss, loss, type LossBatch, type ModelOutputs } from './loss.js';
export {
  maxOver,
  meanOver,
  type Metric,
  type Metrics,
  minOver,
  readMetrics,
  sumOver,
  type Tally,
} from './metrics.js';
export { prepare, type Prepared } from './prepare.js';
export { tokenRatio, type TokenRatioOptions } from './ratio.js';
export { defineRecipe } from './recipe.js';
export {
  promptMean,
  sequenceMean,
  type SequenceMeanOptions,
  sequenceSum,
  type SequenceSumOptions,
  tokenMean,
  tokenSum,
} from './reductions.js';
export {
  type MicroBatchOptions,
  microBatches,
  type MiniBatchOptions,
  miniBatches,
} from './split.js';
export type {
  LossFields,
  LossHook,
  LossHooks,
  PolicyTensors,
  PrepareContext,
  PrepareHook,
  PrepareHooks,
  RolloutFields,
  Stage,
  Tensors,
} from './stages.js';
export { loadState, saveState, type State } from './state.js';
export {
  defineStep,
  type Plugin,
  type Step,
  type StepDefinition,
  type StepTraits,
} from './step.js';
