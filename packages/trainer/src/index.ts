/**
 * The training loop, prompt files and rewards. It needs Node.
 *
 * @module polopt/trainer
 */
export type {
  Environment,
  ResetInput,
  ResetResult,
  TurnInput,
  TurnResult,
  Turn,
} from './episodes/environment.js';
export type {
  ColumnEntry,
  ColumnNumber,
  ColumnSegment,
  ColumnSource,
  ColumnValue,
  ColumnValues,
} from './columns/source.js';
export { evaluate, type EvaluateOptions, type Evaluation } from './evaluate.js';
export { exactReward, type ExactRewardOptions } from './rewards/exact-reward.js';
export type { StepMetrics } from './step/learn.js';
export type { TrainEvent } from './loop.js';
export { numberReward } from './rewards/number/number-reward.js';
export { mathReward } from './rewards/math/math-reward.js';
export { choiceReward } from './rewards/choice-reward.js';
export { formatReward, type FormatRewardOptions } from './rewards/format-reward.js';
export { type Example, loadPrompts, type PromptFileOptions } from './prompts/prompt-file.js';
export { type JudgeOptions, judgeReward } from './rewards/judge/judge-reward.js';
export type { Pace } from './rewards/calls.js';
export {
  batchReward,
  type BatchRewardFunction,
  type ColumnInput,
  type Reward,
  type RewardFunction,
  type RewardInput,
  type Rewards,
} from './rewards/rewards.js';
export type { TrainSettings } from './settings.js';
export type { Summary } from './run-folder/summary.js';
export type { Teachers } from './sampling/teachers.js';
export { train, type TrainOptions } from './train.js';
export {
  type SftOptions,
  trainDpo,
  type TrainDpoOptions,
  trainSft,
} from './lessons/train-lessons.js';
export type { RunOptions } from './run.js';
