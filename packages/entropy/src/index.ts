export { erpo, erpoAdvantages, type ErpoOptions } from './erpo.js';
export {
  fipo,
  type FipoOptions,
  type FipoWeightOptions,
  fipoWeights,
  futureKl,
  type FutureKlOptions,
} from './fipo.js';
export { topEntropyMask, type TopEntropyOptions, topEntropyTokens } from './top-entropy.js';
