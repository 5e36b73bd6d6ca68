export { dapo, type DapoOptions } from './dapo.js';
export { dynamicSampling } from './dynamic-sampling.js';
export {
  overlongFilter,
  type OverlongOptions,
  overlongPenalties,
  overlongShaping,
} from './overlong.js';
