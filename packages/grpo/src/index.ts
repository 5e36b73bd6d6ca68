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
export { opo, opoAdvantages } from './opo.js';
export { passAtK, passAtKAdvantages } from './pass-at-k.js';
export { reinforcePlusPlus, reinforcePlusPlusBaseline } from './reinforce-plus-plus.js';
export { remax, remaxAdvantages } from './remax.js';
export { rloo, rlooAdvantages } from './rloo.js';
export { sapo, sapoLoss, type SapoOptions } from './sapo.js';
export { vespo, type VespoOptions } from './vespo.js';
