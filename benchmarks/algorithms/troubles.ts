/**
 * Tasks on which the baseline, each experiment's first arm, shows the trouble that a paper sets out to
 * cure. They were chosen by the baseline alone, so change none to suit a method.
 */
import { labelNoise, staleSampler } from './disturbances.js';
import * as figures from './figures.js';
import type { Experiment } from './protocol.js';

// A rate that decays to 0 would hide late instability.
const steady = { decay: 'none' } as const;

/** The plain policy gradient loses what it had learned, at rates that suit a fresh sampler. */
export const stale: Experiment = {
  name: 'stale',
  task: 'sort',
  settings: { ...steady, tokenBudget: 40_000, evalPoints: 8 },
  disturbance: staleSampler(16),
  firstRate: 3e-4,
  arms: [
    { name: 'no protection', recipe: 'policyGradient' },
    { name: 'the same with a fresh sampler', recipe: 'policyGradient', disturbance: undefined },
  ],
  figures: [figures.rejected],
  plots: ['accuracy'],
};

/** Few prompts, sixteen updates on each batch, and no KL term. */
export const collapse: Experiment = {
  name: 'entropy',
  task: 'sort',
  settings: {
    ...steady,
    tokenBudget: 42_000,
    promptsPerStep: 32,
    groupSize: 4,
    miniBatchSize: 32,
    epochs: 4,
    passAtK: 4,
  },
  prompts: 64,
  firstRate: 1e-4,
  arms: [{ name: 'grpo', recipe: { grpo: { beta: 0 } } }],
  figures: [figures.passAtK, figures.entropy, figures.clipRate, figures.tied],
  plots: ['entropy', 'accuracy'],
};

/** The one token that matters shares its advantage with 128 that do not. */
export const credit: Experiment = {
  name: 'credit',
  task: 'long-fork',
  settings: { steps: 20, promptsPerStep: 8, miniBatchSize: 16 },
  firstRate: 1e-3,
  judge: figures.rightShare,
  arms: [
    { name: 'dapo', recipe: 'dapo' },
    { name: 'the same with a walk of 4 steps', recipe: 'dapo', task: 'short-fork' },
  ],
  figures: [figures.length],
  plots: ['reward'],
};

/** With no momentum to average them, updates from noisy rewards often go the wrong way. */
export const noise: Experiment = {
  name: 'noise',
  task: 'sort',
  settings: { ...steady, tokenBudget: 40_000, promptsPerStep: 8, adamBeta1: 0 },
  disturbance: labelNoise(0.2),
  firstRate: 1e-4,
  traced: true,
  arms: [
    { name: 'grpo', recipe: { grpo: { beta: 0 } } },
    { name: 'the same with true rewards', recipe: { grpo: { beta: 0 } }, disturbance: undefined },
  ],
  figures: [figures.harmfulSteps],
  plots: ['accuracy'],
};
