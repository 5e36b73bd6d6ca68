import { registerDevice } from '@polopt/core/internal';

import { registerKernels } from '../register.js';
import { attempt } from './runtime/attempt.js';
import { attend, attendGradient, reserve } from './attention.js';
import { drawClocks, drawTokens, likeliestTokens } from './draw-tokens.js';
import { adamW, extendArithmetic, flatten, place, sumsOfSquares, unflatten } from './flat.js';
// By name, since the bundler's helper for `import *` would bring `node:module` into a browser's chunk.
import {
  geGlu,
  geGluGradient,
  gelu,
  geluGradient,
  lookUp,
  rotate,
  scaleAdd,
  swiGlu,
  swiGluGradient,
} from './layers.js';
import { layerNorm, layerNormGradient, normHeads, rmsNorm, rmsNormGradient } from './norms.js';
import { product, project, transposedTimes } from './product.js';
import { reduceGroups } from './reduce-groups.js';
import { prepare } from './runtime/replay.js';
import { reverseScan } from './reverse-scan.js';
import { logProbGradient, scoreHead, scoreTokens } from './scores.js';

/** Registers the WGSL kernels. They import nothing from Node. */
export function registerWebGpu(): void {
  registerKernels('webgpu', {
    ...{ scoreTokens, logProbGradient, scoreHead },
    ...{ drawClocks, drawTokens, likeliestTokens },
    ...{ reduceGroups, reverseScan },
    ...{ product, transposedTimes, project },
    ...{ swiGlu, swiGluGradient, geGlu, geGluGradient, gelu, geluGradient },
    ...{ scaleAdd, rotate, lookUp },
    ...{ rmsNorm, rmsNormGradient, layerNorm, layerNormGradient, normHeads },
    ...{ attend, attendGradient, reserve },
    ...{ place, flatten, unflatten, sumsOfSquares, adamW },
  });
  extendArithmetic();
  registerDevice('webgpu', { prepare, attempt });
}
