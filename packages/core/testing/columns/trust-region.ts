import type { MoreColumns } from './index.js';

export const trustRegion: MoreColumns = ({ outputs }, { grid }) => ({
  outputs: {
    perturbedLogProbs: grid((row, t) => outputs.logProbs![row]![t]! + Math.sin(3 * row + t) / 10),
  },
});
