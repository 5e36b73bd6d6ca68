import type { Kernels } from '../register.js';
import { drawTokens } from './draw-tokens.js';
import { reduceGroups } from './reduce-groups.js';
import { reverseScan } from './reverse-scan.js';
import { logProbGradient, scoreTokens } from './scores.js';

/** The WGSL kernels. They import nothing from Node. */
export const webGpuKernels: Kernels = {
  scoreTokens,
  logProbGradient,
  drawTokens,
  reduceGroups,
  reverseScan,
};
