import type { MoreColumns } from './index.js';

export const rewards: MoreColumns = ({ rows: { groupIds } }, { next, grid }) => {
  const draws = new Map(groupIds.map((id) => [id, Math.fround(next())]));
  return {
    rows: {
      abstained: groupIds.map(() => (next() < 0.3 ? 1 : 0)),
      wellFormed: groupIds.map(() => (next() < 0.8 ? 1 : 0)),
      promptDraws: groupIds.map((id) => draws.get(id)),
      answerIds: groupIds.map(() => Math.floor(4 * next()) - 1),
      voteWeights: groupIds.map(() => Math.ceil(4 * next()) / 2),
    },
    tokens: { selfCertainties: grid(() => 5 * next()) },
  };
};
