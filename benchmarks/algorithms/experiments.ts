/** What the standing comparison runs. */
import { gaussianCurriculum, heapa, hive } from '@polopt/algorithms';

import * as figures from './figures.js';
import type { Arm, Experiment } from './protocol.js';
import { tasks } from './tasks.js';
import { collapse, credit, noise, stale } from './troubles.js';

// DAPO's length penalty starts far beyond any response here.
const headline = ['grpo', 'ppo', 'dapo', 'trm', 'grpo+erpo', 'dapo+fipo', 'grpo+pipo'];

const plain = (task: Experiment['task'], tokenBudget: number, firstRate: number): Experiment => ({
  name: task,
  task,
  settings: { tokenBudget, evalPoints: undefined },
  firstRate,
  arms: headline.map((name) => ({ name, recipe: name })),
  figures: [],
  plots: [],
});

const paddedLength = tasks['padded-sort'].maxNewTokens;
// A line from 0 at no length to GR³'s alpha at the length limit.
const additivePenalty = {
  overlongShaping: { maxLength: paddedLength, bufferLength: paddedLength, penalty: 0.33 },
};

const length: Experiment = {
  name: 'length',
  task: 'padded-sort',
  settings: { tokenBudget: 60_000, evalPoints: undefined },
  firstRate: 1e-3,
  arms: [
    { name: 'grpo', recipe: 'grpo' },
    { name: 'grpo+gr3', recipe: 'grpo+gr3' },
    { name: 'grpo+additive penalty', recipe: ['grpo', additivePenalty] },
    { name: 'the same, only centred', recipe: [{ grpo: { scale: 'none' } }, additivePenalty] },
  ],
  figures: [figures.length],
  plots: ['length'],
};

const gamblersRate = 1e-3;

function gambler(penalty: number, remark = '', beta = 0): Arm {
  const { reward, abstains } = figures.bestGambler(penalty);
  return {
    name: `λ = ${penalty}${remark} (best: ${reward.toFixed(2)}, ${(100 * abstains).toFixed(0)}%)`,
    recipe: [{ grpo: { scale: 'none', beta } }, { hesitation: { penalty } }],
    rate: gamblersRate,
  };
}

const hesitation: Experiment = {
  name: 'hesitation',
  task: 'gamble',
  settings: { tokenBudget: 100_000, abstainWith: '?' },
  firstRate: gamblersRate,
  judge: figures.reward,
  arms: [
    { ...gambler(1, ', a quarter of the tokens'), settings: { tokenBudget: 25_000 } },
    ...[0.5, 1, 2].map((penalty) => gambler(penalty)),
    gambler(2, ', with a KL term', 0.1),
  ],
  figures: [figures.abstention],
  plots: [],
};

const curricula: Experiment = {
  name: 'curricula',
  task: 'sort',
  settings: { tokenBudget: 50_000, evalPoints: 16 },
  prompts: 192,
  firstRate: 1e-3,
  arms: [
    { name: 'uniform', recipe: 'grpo' },
    { name: 'hive', recipe: 'grpo', curriculum: hive() },
    { name: 'heapa', recipe: 'grpo', curriculum: heapa() },
    { name: 'gaussian', recipe: 'grpo', curriculum: gaussianCurriculum() },
    {
      name: 'gaussian, searched',
      recipe: 'grpo',
      option: {
        name: 'from',
        ladder: [0, 0.2, 0.4, 0.8, 1],
        first: 0.8,
        set: (from) => ({ curriculum: gaussianCurriculum({ from }) }),
      },
    },
  ],
  figures: [figures.tokensToReach(0.6)],
  plots: ['accuracy'],
};

/** In the order of the results page. */
export const experiments: Experiment[] = [
  ...[stale, collapse, credit, noise, length, hesitation, curricula],
  plain('sort', 30_000, 1e-3),
  plain('reverse', 30_000, 3e-4),
  plain('add', 20_000, 1e-4),
];
