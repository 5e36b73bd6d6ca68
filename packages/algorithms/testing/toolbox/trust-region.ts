import * as polopt from '../../src/index.js';

export const trustRegion: polopt.Plugin<string, string>[] = [
  polopt.fiberpo(),
  polopt.fiberpo({ positiveBudget: 0.12, negativeBudget: 0.08, tokenRadius: 0.04 }),
  // At the other levels ALP's gradient is by design not that of its value; see its own tests.
  polopt.alp({ level: 'token', clipLow: 0.2, clipHigh: 0.2, dualClip: 1.3 }),
  polopt.alp({ level: 'token', noise: false }),
  polopt.hipo(),
  polopt.hipo({ constraint: 0, stepSize: 2, smoothing: 0 }),
];
