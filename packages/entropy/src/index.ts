export { clipCov, clipCovLoss, type ClipCovLossOptions, type ClipCovOptions } from './clip-cov.js';
export {
  type EntropyWeight,
  entropyWeightedAdvantages,
  entropyWeighting,
  type EntropyWeightingOptions,
} from './entropy-weighting.js';
export { erpo, erpoAdvantages, type ErpoOptions } from './erpo.js';
export {
  fipo,
  type FipoOptions,
  type FipoWeightOptions,
  fipoWeights,
  futureKl,
  type FutureKlOptions,
} from './fipo.js';
export { klCov, klCovLoss, type KlCovOptions } from './kl-cov.js';
export {
  powerFlow,
  powerFlowLoss,
  type PowerFlowLossOptions,
  type PowerFlowOptions,
} from './power-flow.js';
export { topEntropyMask, type TopEntropyOptions, topEntropyTokens } from './top-entropy.js';
