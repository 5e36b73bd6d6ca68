export { type BandOptions, bandReward, homuraLengthReward, type HomuraOptions } from './band.js';
export { type CascadeResult, hesitationCascade } from './cascade.js';
export { type CollapseOptions, modelCollapseStep } from './collapse.js';
export { gatedReward, type GatedRewardOptions, weightedReward } from './combinators.js';
export { flipOverlap } from './flip.js';
export {
  type GroupJudge,
  groupJudgeRewards,
  type GroupJudgeOptions,
  judgeTrainingReward,
} from './group-judge.js';
export { hesitation, type HesitationOptions, hesitationRewards } from './hesitation.js';
export {
  type IntrinsicKind,
  intrinsicMetrics,
  type IntrinsicOptions,
  intrinsicReward,
  intrinsicScores,
  selfCertainty,
} from './intrinsic.js';
export { karl, type KarlOptions, karlRewards } from './karl.js';
export { complexityRubricReward, hybridRubricReward, type RubricCriterion } from './rubrics.js';
export { majorityVote, type MajorityVoteOptions, voteMetrics, voteRewards } from './vote.js';
