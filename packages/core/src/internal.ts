/** Helpers that the workspace's packages share. They are no part of the public API. */
export { checkAlike, checkShapes, checkTensor, sizeOf } from './checks.js';
export { messageOf, suggest } from './errors.js';
export { centerGroups, type GroupOperation, portableReduceGroups } from './ops/groups.js';
export { kernelNames } from './ops/kernels.js';
export { chunksOf, expm1MinusX, toBool, toFloat } from './ops/safe.js';
export { portableScoreTokens, type Scores, scoreTokens } from './ops/score-tokens.js';
export { isRecording, withGradient, withTape } from './ops/tape.js';
export { parse, show } from './options.js';
export { deriveSeed, permutation, uniformStream } from './random.js';
