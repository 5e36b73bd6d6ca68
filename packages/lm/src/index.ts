/**
 * Language models that run and train in this process.
 *
 * @module polopt/lm
 */
export { createPolicy } from './create.js';
export type { CreatePolicyOptions } from './untrained.js';
export { loadPolicy, type LoadPolicyOptions, type LoraOptions } from './load.js';
export type { LocalPolicy } from './storable-policy.js';
export {
  loadRewardModel,
  type RewardModel,
  type RewardModelInput,
  type RewardModelOptions,
} from './reward/reward-model.js';
export { exportModel, type ExportOptions, type ExportResult } from './export/export.js';
export { mergeModels, type MergeResult } from './merge/merge.js';
export type { MergeOptions } from './merge/options.js';
export type { PromptOptions } from './text/tokenizer.js';
