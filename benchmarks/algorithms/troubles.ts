/**
 * Tasks on which the baseline, each experiment's first arm, shows the trouble that a paper sets out to
 * cure. They were chosen by the baseline alone, so change none to suit a method.
 */
import { labelNoise, staleSampler } from './disturbances.js';
import * as figures from './figures.js';
import type { Arm, Experiment } from './protocol.js';

/** A method whose main option is searched. It starts from the default, between the values below and above. */
function searched(
  name: string,
  option: string,
  [below, first, above]: [number[], number, number[]],
  recipeAt: (value: number) => Arm['recipe'],
): Arm {
  const set = (value: number): Pick<Arm, 'recipe'> => ({ recipe: recipeAt(value) });
  return {
    name,
    ...set(first),
    option: { name: option, ladder: [...below, first, ...above], first, set },
  };
}

const withoutKl = { grpo: { beta: 0 } };

// A rate that decays to 0 would hide late instability.
const steady = { decay: 'none' } as const;

/** The plain policy gradient breaks down at the rate that suits a fresh sampler best. */
export const stale: Experiment = {
  name: 'stale',
  task: 'sort',
  settings: { ...steady, tokenBudget: 40_000, evalPoints: 8 },
  disturbance: staleSampler(16),
  firstRate: 3e-4,
  arms: [
    { name: 'no protection', recipe: 'policyGradient' },
    { name: 'the same with a fresh sampler', recipe: 'policyGradient', disturbance: undefined },
    { name: 'no protection, at the fresh sampler’s rate', recipe: 'policyGradient', rate: 1e-3 },
    searched('importance weights by token', 'upper', [[0.5, 1], 2, [4, 8, 16]], (upper) => [
      'policyGradient',
      { importanceCorrection: { upper } },
    ]),
    searched('importance weights by response', 'upper', [[0.5, 1], 2, [4, 8, 16]], (upper) => [
      'policyGradient',
      { importanceCorrection: { upper, level: 'sequence' } },
    ]),
    searched('PPO’s clip against the sampler', 'clip', [[0.05, 0.1], 0.2, [0.4, 0.8]], (clip) => [
      { grpo: { beta: 0, clipLow: clip, clipHigh: clip } },
      { tokenRatio: { against: 'sampler' } },
    ]),
    searched('trm', 'delta', [[0.0125], 0.05, [0.2, 0.8, 3.2, 12.8]], (delta) => ({
      trm: { delta },
    })),
    { name: 'trm’s loss with no mask', recipe: { trm: { delta: 'Infinity' } } },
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
  arms: [
    { name: 'grpo, no KL term', recipe: withoutKl },
    searched('dapo', 'clipHigh', [[0.1, 0.2], 0.28, [0.5, 1, 2]], (clipHigh) => ({
      dapo: { clipHigh },
    })),
    searched('grpo+erpo', 'eta', [[0, 0.05], 0.2, [0.8, 3.2]], (eta) => [
      withoutKl,
      { erpo: { eta } },
    ]),
    searched('grpo with its KL term', 'beta', [[0.0025, 0.01], 0.04, [0.16, 0.64]], (beta) => ({
      grpo: { beta },
    })),
  ],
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
    { name: 'the same with a walk of 4 tokens', recipe: 'dapo', task: 'short-fork' },
    searched('dapo+fipo', 'halfLife', [[0.5, 2, 8], 32, [128, 512]], (halfLife) => [
      'dapo',
      { fipo: { halfLife } },
    ]),
    { name: 'dapo+optimalTokenBaseline', recipe: 'dapo+optimalTokenBaseline' },
    // Refills make the two rows above sample a third more. These two give the baseline more as well.
    {
      name: 'dapo, a third more tokens',
      recipe: 'dapo',
      settings: { steps: undefined, tokenBudget: 250_000 },
    },
    { name: 'dapo, a third more steps', recipe: 'dapo', settings: { steps: 27 } },
    searched('ppo', 'lambda', [[0.8], 0.95, [1]], (lambda) => ({ ppo: { lambda } })),
  ],
  figures: [figures.length, figures.sampled],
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
    { name: 'grpo', recipe: withoutKl },
    { name: 'the same with true rewards', recipe: withoutKl, disturbance: undefined },
    searched('grpo+pipo', 'window', [[2, 4], 8, [16, 32]], (window) => [
      withoutKl,
      { pipo: { window } },
    ]),
    // PIPO's replay nearly doubles the backward passes. This spends about as much on samples.
    { name: 'grpo, 1.5× as long', recipe: withoutKl, settings: { tokenBudget: 60_000 } },
    { name: 'grpo with momentum', recipe: withoutKl, settings: { adamBeta1: 0.9 } },
  ],
  figures: [figures.harmfulSteps],
  plots: ['accuracy'],
};
