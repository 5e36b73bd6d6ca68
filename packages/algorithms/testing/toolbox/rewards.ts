import * as polopt from '../../src/index.js';

// `keepFirst` of `majorityVote` is defined by the order of rows, so it cannot be among them.
export const rewards: polopt.Plugin<string, string>[] = [
  polopt.hesitation(),
  polopt.hesitation({ penalty: 5, malformedReward: -2 }),
  polopt.karl(),
  polopt.karl({ switchAfter: 3 }),
  polopt.majorityVote(),
  polopt.intrinsicReward(),
  polopt.intrinsicReward({ kind: 'probability' }),
  polopt.intrinsicReward({ kind: 'tokenEntropy' }),
  polopt.intrinsicReward({ kind: 'selfCertainty' }),
];
