import * as tf from '@tensorflow/tfjs';

import * as polopt from '../../src/index.js';

// The cases pad and spoil only [B,T] arrays, so inputs of other shapes are made from those.

function rtt(options?: polopt.RttOptions) {
  const step: any = polopt.rtt(options).step;
  const stacked =
    (hook: any) =>
    (rollouts: any, context: unknown): any =>
      hook(
        { ...rollouts, rubricRelevances: tf.stack([rollouts.values, rollouts.refKl], 2) },
        context,
      );
  return polopt.defineStep({
    ...step,
    needs: ['rubricVerdicts', 'values', 'refKl'],
    measure: stacked(step.measure),
    score: stacked(step.score),
    refine: stacked(step.refine),
  });
}

function realWithTerm(options: polopt.RealOptions) {
  const step: any = polopt.real(options).step;
  return polopt.defineStep({
    ...step,
    outputs: ['values', 'entropies'],
    outputMasks: {},
    term: (batch: any, { logProbs, values, entropies }: any) => {
      const means = [logProbs, values, entropies].map((x) => polopt.rowMean(x, batch.mask));
      return step.term(batch, { scoreLogProbs: tf.sub(tf.stack(means, 1), 2) });
    },
  });
}

export const advantages: polopt.Plugin<string, string>[] = [
  polopt.prpo({ alpha: 0.4 }),
  rtt(),
  rtt({ normalizeOver: 'group', blend: true, reward: 'mean' }),
  polopt.itpo(),
  polopt.itpo({ normalize: false, outcomeWeight: 1 }),
  polopt.tamtrl(),
  polopt.tamtrl({ rangeOver: 'group' }),
  polopt.lse(),
  polopt.lse({ normalize: 'standardize' }),
  polopt.promed(),
  polopt.genac(),
  polopt.genac({ level: 'segment', gamma: 0.9, lambda: 0.5 }),
  polopt.segmentRouting({ routes: ['all', [0, 2]] }),
  polopt.thinkCritique(),
  polopt.real({ scores: [1, 2, 3], beta: 0 }),
  realWithTerm({ scores: [1, 2, 3], beta: 0.5 }),
];
