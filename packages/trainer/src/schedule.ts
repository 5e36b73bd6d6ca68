import type { UpdateSettings } from '@polopt/core';

import type { Settings } from './settings.js';

const decays = {
  linear: (progress: number): number => 1 - progress,
  cosine: (progress: number): number => (1 + Math.cos(Math.PI * progress)) / 2,
  none: (): number => 1,
};

/** The optimiser's settings at a step, counted from 1. No step has a learning rate of 0. */
export function updateAt(step: number, settings: Settings): UpdateSettings {
  const { steps, warmupSteps, decay, weightDecay, maxGradNorm } = settings;
  const factor =
    step <= warmupSteps
      ? step / warmupSteps
      : decays[decay]((step - 1 - warmupSteps) / (steps - warmupSteps));
  return {
    learningRate: settings.learningRate * factor,
    betas: [settings.adamBeta1, settings.adamBeta2],
    epsilon: settings.adamEpsilon,
    weightDecay,
    maxGradNorm,
  };
}
