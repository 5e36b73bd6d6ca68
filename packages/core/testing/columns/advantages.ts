import type { MoreColumns } from './index.js';

export const advantages: MoreColumns = ({ rows: { rowIds }, tokens }, { next, grid }) => {
  const below = (limit: number) => Math.floor(next() * limit);
  const perRow = <Item>(make: () => Item) => rowIds.map(make);
  const three = (make: () => number) => perRow(() => [make(), make(), make()].map(Math.fround));
  return {
    rows: {
      viewIds: perRow(() => below(2)),
      rubricVerdicts: perRow(() => [2 * below(2) - 1, below(3) - 1]),
      lengthPenalties: perRow(() => below(4) / 8),
      rewardsBefore: perRow(() => below(5) / 4),
      questionGains: three(() => next() / 3),
      segmentScores: three(() => below(12)),
      selfVerdicts: perRow(() => below(3) - 1),
      formatRewards: perRow(() => below(5) / 4),
      scoreLogProbs: three(() => -1.2 - 2 * next()),
      scoreLabels: perRow(() => 1 + below(3)),
      scoreMask: perRow(() => (next() < 0.85 ? [1, 1, 1] : [0, 0, 0])),
    },
    tokens: {
      implicitLogProbs: grid(() => -0.7 - 2 * next()),
      teacherLogProbs: tokens.teacherLogProbs ?? grid(() => -0.1 - 2 * next()),
      segmentIds: grid((row, t) => Math.min(Math.floor((t + (row % 2)) / 2), 2)),
      questionIds: grid(() => below(4) - 1),
      answerMask: grid(() => (next() < 0.25 ? 1 : 0)),
      critiqueMask: grid(() => below(2)),
      formatScores: grid(() => below(3) / 2),
    },
  };
};
