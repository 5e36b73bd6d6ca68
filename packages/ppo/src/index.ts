export {
  type ClipOptions,
  type ClippedLoss,
  clippedLoss,
  clippedSurrogate,
} from './clipped-surrogate.js';
export { klEstimate, type KlOptions, klPenalty, type KlPenaltyOptions } from './kl.js';
