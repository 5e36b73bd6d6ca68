export { cispo, type CispoOptions, cispoWeights } from './surrogates/cispo.js';
export { drGrpo, type DrGrpoOptions } from './dr-grpo.js';
export { dro, droLoss, type DroOptions } from './surrogates/dro.js';
export { gdpo, gdpoAdvantages, type GdpoOptions } from './estimators/gdpo.js';
export { gmpo, gmpoLoss, type GmpoOptions } from './surrogates/gmpo.js';
export { gpg, gpgAdvantages, type GpgOptions } from './estimators/gpg.js';
export {
  groupAdvantages,
  type GroupOptions,
  groupRelative,
} from './estimators/group-advantages.js';
export { grpo, type GrpoOptions } from './grpo.js';
export {
  gspo,
  type GspoOptions,
  sequenceLogRatio,
  sequenceRatio,
  type SequenceRatioOptions,
} from './surrogates/gspo.js';
export {
  implicitRewardLoss,
  type ImplicitRewardOptions,
  itpo,
  type ItpoOptions,
  type ItpoTurnOptions,
  itpoTurnRewards,
} from './credit/itpo.js';
export { lse, lseAdvantages, type LseOptions } from './estimators/lse.js';
export { opo, opoAdvantages } from './estimators/opo.js';
export {
  optimalTokenAdvantages,
  optimalTokenBaseline,
  type OptimalTokenOptions,
} from './estimators/optimal-token-baseline.js';
export { passAtK, passAtKAdvantages } from './estimators/pass-at-k.js';
export { promed, promedGains, type PromedOptions, promedRewards } from './credit/promed.js';
export { prpo, prpoAdvantages, type PrpoOptions } from './estimators/prpo.js';
export {
  real,
  realAdvantages,
  realLoss,
  type RealOptions,
  type RealScoreOptions,
} from './surrogates/real.js';
export { reinforcePlusPlus, reinforcePlusPlusBaseline } from './estimators/reinforce-plus-plus.js';
export { remax, remaxAdvantages } from './estimators/remax.js';
export { rloo, rlooAdvantages } from './estimators/rloo.js';
export { routedAdvantages, type RoutingOptions, segmentRouting } from './credit/routing.js';
export { rtt, type RttOptions, rttTokenAdvantages, type RttTokenOptions } from './credit/rtt.js';
export { sapo, sapoLoss, type SapoOptions } from './surrogates/sapo.js';
export { type FactValue, type ShapleyOptions, shapleyWeights } from './credit/shapley.js';
export {
  tamtrl,
  tamtrlAdvantages,
  type TamtrlOptions,
  type TamtrlRewardOptions,
  tamtrlRewards,
} from './credit/tamtrl.js';
export {
  thinkCritique,
  thinkCritiqueAdvantages,
  type ThinkCritiqueOptions,
} from './credit/think-critique.js';
export { turnRlooAdvantages } from './credit/turn-rloo.js';
export { vespo, type VespoOptions } from './surrogates/vespo.js';
