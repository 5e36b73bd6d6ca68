export { cispo, type CispoOptions, cispoWeights } from './cispo.js';
export { drGrpo, type DrGrpoOptions } from './dr-grpo.js';
export { gdpo, gdpoAdvantages, type GdpoOptions } from './gdpo.js';
export { gmpo, gmpoLoss, type GmpoOptions } from './gmpo.js';
export { groupAdvantages, type GroupOptions, groupRelative } from './group-advantages.js';
export { grpo, type GrpoOptions } from './grpo.js';
export {
  gspo,
  type GspoOptions,
  sequenceLogRatio,
  sequenceRatio,
  type SequenceRatioOptions,
} from './gspo.js';
export {
  implicitRewardLoss,
  type ImplicitRewardOptions,
  itpo,
  type ItpoOptions,
  type ItpoTurnOptions,
  itpoTurnRewards,
} from './itpo.js';
export { lse, lseAdvantages, type LseOptions } from './lse.js';
export { opo, opoAdvantages } from './opo.js';
export { passAtK, passAtKAdvantages } from './pass-at-k.js';
export { promed, promedGains, type PromedOptions, promedRewards } from './promed.js';
export { prpo, prpoAdvantages, type PrpoOptions } from './prpo.js';
export { real, realAdvantages, realLoss, type RealOptions, type RealScoreOptions } from './real.js';
export { reinforcePlusPlus, reinforcePlusPlusBaseline } from './reinforce-plus-plus.js';
export { remax, remaxAdvantages } from './remax.js';
export { rloo, rlooAdvantages } from './rloo.js';
export { routedAdvantages, type RoutingOptions, segmentRouting } from './routing.js';
export { rtt, type RttOptions, rttTokenAdvantages, type RttTokenOptions } from './rtt.js';
export { sapo, sapoLoss, type SapoOptions } from './sapo.js';
export { type FactValue, type ShapleyOptions, shapleyWeights } from './shapley.js';
export {
  tamtrl,
  tamtrlAdvantages,
  type TamtrlOptions,
  type TamtrlRewardOptions,
  tamtrlRewards,
} from './tamtrl.js';
export {
  thinkCritique,
  thinkCritiqueAdvantages,
  type ThinkCritiqueOptions,
} from './think-critique.js';
export { turnRlooAdvantages } from './turn-rloo.js';
export { vespo, type VespoOptions } from './vespo.js';
