export {
  type ClipOptions,
  type ClippedLoss,
  clippedLoss,
  clippedSurrogate,
} from './clipped-surrogate.js';
export {
  chooseTeacher,
  distillation,
  distillationAdvantages,
  distillationBonus,
  type DistillationBonusOptions,
} from './distillation.js';
export { entropyBonus, type EntropyBonusOptions } from './entropy-bonus.js';
export { gae, type GaeOptions, generalizedAdvantage } from './gae.js';
export { klEstimate, type KlOptions } from './kl.js';
export { adaptKlCoefficient, type KlControllerOptions } from './kl-controller.js';
export { klPenalty, type KlPenaltyOptions } from './kl-penalty.js';
export { klReward, type KlRewardOptions } from './kl-reward.js';
export { policyGradient, unclippedSurrogate } from './plain-surrogates.js';
export {
  positiveAdvantageLoss,
  type PositiveAdvantageOptions,
  positiveAdvantageTerm,
} from './positive-advantage.js';
export { ppo, type PpoOptions } from './ppo.js';
export { discountedReturns, type ReturnsOptions } from './returns.js';
export * from './segment-values.js';
export { supervisedLoss, type SupervisedOptions, supervisedTerm } from './supervised.js';
export {
  clippedValueLoss,
  type ValueClipOptions,
  valueLoss,
  type ValueLossOptions,
} from './value-loss.js';
export { whiten, whitenAdvantages, type WhitenOptions } from './whiten.js';
