/** Helpers that the workspace's packages share. They are no part of the public API. */
export { idleOnPolicy } from './recipe/advice.js';
export { readsField } from './recipe/step.js';
export { takeRows } from './batch/batch.js';
export { checkAlike, checkShapes, checkTensor, sizeOf } from './checks.js';
export { failedToWrite, messageOf, suggest } from './errors.js';
export { chunkedExactKl } from './scoring/exact-kl.js';
export { GradientSum } from './loss/gradients.js';
export { readScalar } from './metrics.js';
export {
  asMemoryError,
  attempt,
  type Device,
  deviceMemory,
  type Named,
  type Prepared,
  prepared,
  queuesWork,
  registerDevice,
  setDeviceMemory,
} from './device/device.js';
export { drawTokens, likeliestTokens, streamKeys } from './scoring/draw-tokens.js';
export { flatten, unflatten } from './device/flat.js';
export {
  centerGroups,
  type GroupOperation,
  groupSizes,
  groupVaries,
  isScored,
  overStd,
  portableReduceGroups,
  standardizeGroups,
  stdOf,
  varianceOf,
} from './ops/groups.js';
export type { Head } from './scoring/head.js';
export { hasKernel, kernelName, type Operation, runKernel, tunedOr } from './device/kernels.js';
export { largestTensor, largestWeightBytes } from './device/limits.js';
export {
  formatOf,
  formats,
  type HalfFormat,
  halfMatrix,
  heldBy,
  isHalf,
  type Matrix,
  narrow,
  tensorOf,
  widen,
  widened,
} from './device/matrix.js';
export { type Precision, precisions, product, transposedTimes } from './device/product.js';
export {
  centerTokens,
  lowest,
  overTokens,
  liveRows,
  rowLengths,
  rowMax,
  rowSum,
  tokensAfter,
} from './ops/rows.js';
export { scoreHead } from './scoring/score-head.js';
export { summaries, summarizeHead, type Summary } from './scoring/summaries.js';
export { closedUp, fallingOrder, largestAmong } from './ops/order.js';
export { shiftLeft } from './ops/scan.js';
export { chunksOf, expm1, expm1MinusX, inPieces, toBool, toFloat } from './ops/safe.js';
export {
  logProbGradient,
  portableScoreTokens,
  type Scores,
  scoreTokens,
} from './scoring/score-tokens.js';
export { isRecording, withGradient, withTape } from './ops/tape.js';
export { callable, jsonIn, type NoOptions, parse, refuseOptions, show } from './options.js';
export { deriveSeed, permutation, shuffledPasses, uniformStream } from './random.js';
export { limited } from './loss/ratio.js';
export { replaceIn } from './recipe/state.js';
export {
  countStrayIds,
  lookUpSegments,
  overSegments,
  refuseStrayIds,
  type Segments,
  segmentsOf,
  segmentSums,
  turnsOf,
} from './ops/segments.js';
export { checkAlgorithm } from './recipe/algorithm.js';
export { columnOf, padded, valuesIn } from './batch/host.js';
export { noiseWantedBy, noisyOutput } from './contracts/layer-noise.js';
export {
  checkSampling,
  checkTokens,
  checkUpdate,
  drawingSchema,
  readSequences,
  type Sequence,
  type SequenceBatch,
  type TokenLimits,
} from './contracts/policy-inputs.js';
export { selectedRows } from './prepare/prepare.js';
export { pause } from './pause.js';
export { type Own, scoped } from './scope.js';
export { beforeStop, cutAtStop, cutTo, spellsStop } from './contracts/stops.js';
export { usualRole } from './contracts/roles.js';
export { describeChange, weightSourceSchema } from './contracts/weight-source.js';
export { fused, type Fuser, registerFuser } from './device/fusion.js';
