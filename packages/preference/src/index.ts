export { answerConfidence, confidenceRanking } from './confidence.js';
export { dpo, type DpoLoss, dpoLoss, type DpoOptions } from './dpo.js';
export { bradleyTerryLoss, type BradleyTerryOptions, preferencePairs } from './pairs.js';
