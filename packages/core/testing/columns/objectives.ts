import type { MoreColumns } from './index.js';

export const objectives: MoreColumns = ({ tokens }, { next, grid }) => ({
  tokens: {
    teacherLogProbs: grid((row, t) => tokens.oldLogProbs![row]![t]! + next() - 0.5),
    topProbs: grid(() => 0.4 + 0.3 * next()),
    runnerUpProbs: grid(() => 0.3 * next()),
  },
  outputs: { targetLogProbs: grid(() => -2 * next()) },
});
